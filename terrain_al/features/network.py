"""The package's small network: what goes in, and running it."""

import functools
import hashlib
import os
import threading
from importlib.util import find_spec
from pathlib import Path

import cv2
import numpy as np

INPUT = (320, 224)  # Width and height. Every frame is stretched to this.
CELL, SPOT = 8, 4  # Pixels of the input to one embedding, and to one set of logits.
EMBEDDING = 32
LOGITS = ('ground', 'path', 'thing', 'void')

WEIGHTS = Path(__file__).with_name('network.onnx')

_OUTPUTS = ['embedding', 'logits']
_LEVELS = np.arange(256, dtype=np.float32)


def as_input(small: np.ndarray) -> np.ndarray:
    """Return a BGR frame of the size INPUT as the network's float32 (3, height, width) planes.

    They hold the logarithm of the pixels, standardised over the frame, so that exposure and haze
    change them little.
    """
    sample = small[::8, ::8]
    table = np.log(_LEVELS + np.float32(4 + 0.1 * sum(cv2.mean(sample)) / 3))
    mean, deviation = cv2.meanStdDev(cv2.LUT(sample, table).reshape(len(sample), -1))
    table = (table - np.float32(mean[0, 0])) / np.float32(deviation[0, 0] + 0.1)
    planes = np.empty((3, *small.shape[:2]), np.float32)
    for plane, channel in zip(planes, cv2.split(small), strict=True):
        cv2.LUT(channel, table, plane)
    return planes


class Network:
    """The network in OpenCV's DNN module, which every robot has. Any thread may call it."""

    def __init__(self, path: Path) -> None:
        self._bytes = path.read_bytes()
        self.digest = hashlib.sha256(self._bytes).hexdigest()[:12]
        self._local = threading.local()  # OpenCV keeps a run's state in the network.

    def __call__(self, small: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the planes of the embedding and of the logits for a BGR frame of size INPUT."""
        embedding, logits = self._run(as_input(small)[None])
        return embedding[0], logits[0]

    def _run(self, planes: np.ndarray) -> list[np.ndarray]:
        if not hasattr(self._local, 'net'):
            self._local.net = cv2.dnn.readNetFromONNX(np.frombuffer(self._bytes, np.uint8))
        self._local.net.setInput(planes)
        return self._local.net.forward(_OUTPUTS)


class FastNetwork(Network):
    """The same network in onnxruntime, which is twice as fast."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        os.environ['ORT_DISABLE_TELEMETRY'] = '1'  # Or it would report to its makers' servers.
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(self._bytes, options, ['CPUExecutionProvider'])

    def _run(self, planes: np.ndarray) -> list[np.ndarray]:
        return self._session.run(_OUTPUTS, {'planes': planes})


@functools.cache
def load_network(path: Path = WEIGHTS) -> Network:
    """Return the network in the fastest library that is installed."""
    return (FastNetwork if find_spec('onnxruntime') else Network)(path)
