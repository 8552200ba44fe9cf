import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support.scene import scene, shown

from terrain_al import Session
from terrain_al.experiments.operator import answer
from terrain_al.features import cells
from terrain_al.features.network import INPUT, WEIGHTS, Network, as_input
from terrain_al.images.sizes import resize

SMALL = [resize(bgr, *INPUT) for bgr, _ in scene()]


def test_it_ships_as_one_file_of_at_most_2_mb():
    assert [*WEIGHTS.parent.glob('*.onnx*')] == [WEIGHTS] and WEIGHTS.stat().st_size <= 2_000_000


def test_its_input_hardly_changes_with_the_exposure():
    assert abs(as_input(SMALL[0] // 2) - as_input(SMALL[0])).mean() < 0.05


def test_opencv_and_onnxruntime_give_the_same_masks(monkeypatch):
    pytest.importorskip('onnxruntime')
    model = answer(shown(Session()), 20)
    fast = [model.segment(bgr).mask for bgr, _ in scene()]
    monkeypatch.setattr(cells, 'load_network', lambda: Network(WEIGHTS))
    plain = [model.segment(bgr).mask for bgr, _ in scene()]
    assert np.mean(np.equal(fast, plain)) > 0.9999  # Rounding may move an edge by a pixel.


def test_threads_can_share_opencvs_network():
    network = Network(WEIGHTS)
    alone = [network(small)[1].copy() for small in SMALL]
    with ThreadPoolExecutor(4) as threads:
        together = [logits for _, logits in threads.map(network, SMALL * 4)]
    assert np.array_equal(together, alone * 4)


def test_onnxruntime_keeps_no_record_for_its_makers(tmp_path):
    pytest.importorskip('onnxruntime')
    environment = {
        name: v for name, v in os.environ.items() if not name.startswith(('ORT_', 'XDG_'))
    }
    code = 'import terrain_al.features.network as n; n.load_network()'
    subprocess.run([sys.executable, '-c', code], env=environment | {'HOME': tmp_path}, check=True)
    assert not list(tmp_path.iterdir())
