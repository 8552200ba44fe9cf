import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support.scene import scene

from terrain_al.features.network import INPUT, WEIGHTS, Network, load_network
from terrain_al.images.sizes import resize

torch = pytest.importorskip('torch')

from training.fit import BATCH, fit  # noqa: E402
from training.library import make_library  # noqa: E402
from training.samples import Samples  # noqa: E402
from training.student import Student  # noqa: E402
from training.teacher import load_teacher  # noqa: E402


def test_one_command_makes_the_same_network_again_and_opencv_runs_it(data, tmp_path):
    paths = tmp_path / 'first.onnx', tmp_path / 'second.onnx'
    for path in paths:
        options = '--steps=3', '--more=2', '--rendered=3', '--pictures=1', f'--out={path}'
        root = Path(__file__).parents[2]
        subprocess.run([sys.executable, '-m', 'training', data, *options], cwd=root, check=True)
    assert paths[0].read_bytes() == paths[1].read_bytes()
    assert paths[0].stat().st_size == pytest.approx(WEIGHTS.stat().st_size, rel=0.01)
    small = resize(scene()[0][0], *INPUT)
    for made, shipped in zip(Network(paths[0])(small), load_network()(small), strict=True):
        assert made.shape == shipped.shape and np.isfinite(made).all()


def test_every_loss_falls_on_a_batch_that_repeats(data):
    torch.manual_seed(0)
    library = make_library(data, load_teacher(), rendered=4, seed=0, most=1)
    batch = [Samples(library, 0)[index] for index in range(BATCH)]
    first, *_, last = fit(Student(), batch * 20, 20)
    assert (last < first).all()
