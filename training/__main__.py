"""Train the network from random weights: python -m training DATA --out network.onnx"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import cv2
import joblib
import numpy as np
import torch
from tqdm import tqdm

from terrain_al.features.network import LOGITS
from training.fit import fit
from training.library import make_library
from training.samples import Samples
from training.student import Student
from training.teacher import load_teacher

_SECOND_RATE, _CALIBRATION = 1.5e-3, 96


def main() -> None:
    parser = argparse.ArgumentParser(prog='python -m training', description=__doc__)
    parser.add_argument('data', type=Path, help='the folder that holds train/ and things/train/')
    parser.add_argument('--out', type=Path, required=True, help='the ONNX file to write')
    parser.add_argument('--seed', type=int, default=0)
    parser.add_argument('--steps', type=int, default=23_000, help='of the first stage')
    parser.add_argument('--more', type=int, default=9000, help='steps of the second stage')
    parser.add_argument('--first', type=Path, help='a file that keeps the first stage between runs')
    parser.add_argument('--rendered', type=int, default=6000, help='how many scenes to render')
    parser.add_argument('--pictures', type=int, help='use only this many pictures of each set')
    parser.add_argument('--cache', type=Path, help="a folder that keeps the teacher's work")
    options = parser.parse_args()

    cv2.setNumThreads(1)
    torch.manual_seed(options.seed)
    student = Student()
    library = joblib.Memory(options.cache, verbose=0).cache(make_library, ignore=['teacher'])(
        options.data,
        load_teacher(),
        rendered=options.rendered,
        seed=options.seed,
        most=options.pictures,
    )
    first = options.first or options.out
    if not (options.first and first.exists()):
        _show(fit(student, Samples(library, options.seed), options.steps), options.steps)
        student.export(first)
    samples = Samples(library, options.seed + 1, hard=True)
    planes = np.array([samples[index].planes for index in range(_CALIBRATION)])
    student.load(first, torch.from_numpy(planes))
    _show(fit(student, samples, options.more, _SECOND_RATE), options.more)
    student.export(options.out)


def _show(losses: Iterator[torch.Tensor], steps: int) -> None:
    smoothed = None
    for loss in (progress := tqdm(losses, 'training', steps, mininterval=10)):
        smoothed = loss if smoothed is None else smoothed.lerp(loss, 0.005)
        named = zip(('embedding', *LOGITS), smoothed.tolist(), strict=True)
        progress.set_postfix(dict(named), refresh=False)


if __name__ == '__main__':
    main()
