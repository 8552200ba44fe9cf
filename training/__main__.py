"""Train the network from random weights: python -m training DATA --out network.onnx"""

import argparse
from pathlib import Path

import cv2
import joblib
import torch
from tqdm import tqdm

from terrain_al.features.network import LOGITS
from training.fit import fit
from training.library import make_library
from training.samples import Samples
from training.student import Student
from training.teacher import load_teacher


def main() -> None:
    parser = argparse.ArgumentParser(prog='python -m training', description=__doc__)
    parser.add_argument('data', type=Path, help='the folder that holds train/ and things/train/')
    parser.add_argument('--out', type=Path, required=True, help='the ONNX file to write')
    parser.add_argument('--seed', type=int, default=0)
    parser.add_argument('--steps', type=int, default=23_000)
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
    losses = fit(student, Samples(library, options.seed), options.steps)
    smoothed = None
    for loss in (progress := tqdm(losses, 'training', options.steps, mininterval=10)):
        smoothed = loss if smoothed is None else smoothed.lerp(loss, 0.005)
        named = zip(('embedding', *LOGITS), smoothed.tolist(), strict=True)
        progress.set_postfix(dict(named), refresh=False)
    student.export(options.out)


if __name__ == '__main__':
    main()
