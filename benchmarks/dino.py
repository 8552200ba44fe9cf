"""DINOv2-small's features with an SVM, under the field protocol. It needs the extra `training`.

The peer gets the usual recipe: a Gaussian SVM on the normalised features of 768 patches, and
questions from the same weighted design as ours.
"""

from importlib.util import find_spec

from benchmarks.timing import report, skip  # isort: split

import cv2
import numpy as np
from sklearn.svm import SVC

from benchmarks.scenes import cut_outs, frames_of, options
from terrain_al.classes import GROUND, OBSTACLE
from terrain_al.experiments import protocol
from terrain_al.experiments.operator import answer_from
from terrain_al.experiments.scores import mean_of
from terrain_al.images.windows import Box
from terrain_al.learning.distances import gaussian
from terrain_al.learning.selectors import select
from terrain_al.model.base import Segmentation

PATCHES, PER_FRAME, SHORTLIST = 768, 100, 192
MEASURES = 'things', 'blind', 'phantom', 'overrun'
SIGNS = {'ground': 1, 'obstacle': -1, 'unknown': 0}


class Peer:
    def __init__(self, teacher, points, signs):
        self._teacher, self._svm = teacher, None
        if {1, -1} <= set(signs):
            self._svm = SVC(C=10, gamma=1).fit(points[signs != 0], signs[signs != 0])

    def features(self, frame):
        if 'dino' not in frame.features:
            frame.features['dino'] = self._teacher(frame.bgr, PATCHES)
        grid = frame.features['dino'].astype(np.float32)
        return grid / np.linalg.norm(grid, axis=2, keepdims=True)

    def decide(self, points):
        if not self._svm:
            return np.zeros(len(points))
        centres = self._svm.support_vectors_.astype(np.float32)
        return gaussian(points, centres) @ self._svm.dual_coef_[0] + self._svm.intercept_

    def segment(self, frame):
        grid = self.features(frame)
        cells = self.decide(grid.reshape(-1, grid.shape[2])).reshape(grid.shape[:2])
        ground = cv2.resize(cells, frame.bgr.shape[1::-1]) > 0
        return Segmentation(np.where(ground, GROUND, OBSTACLE).astype(np.uint8))


def run(teacher, frames, seed):
    rng, points, answers = np.random.default_rng(seed), [], []
    models = [Peer(teacher, None, [])]
    for frame in protocol.teaching_frames(frames):
        grid = models[0].features(frame)
        for at in rng.permutation(grid.shape[0] * grid.shape[1])[:PER_FRAME]:
            row, column = divmod(at, grid.shape[1])
            window = Box(column, row, 1, 1).scaled(grid.shape, frame.bgr.shape)
            points.append(grid[row, column])
            answers.append(SIGNS[answer_from(frame.truth, window)])
    points, answers, asked = np.array(points), np.array(answers), []
    while len(asked) < 50:
        weights = np.cosh(3 * models[-1].decide(points)) ** -2.0
        chances = weights * ~np.isin(np.arange(len(points)), asked)
        rows = rng.choice(len(points), SHORTLIST, replace=False, p=chances / chances.sum())
        known = {'labelled': points[asked], 'labelled_weights': weights[asked]}
        design = {'kernel': 'gaussian', 'lambda1': 1e-3, 'lambda2': 0.04, 'random_state': rng}
        asked += rows[
            select('npiod', points[rows], 1, weights=weights[rows], **known, **design)
        ].tolist()
        models.append(Peer(teacher, points[asked], answers[asked]))
    held_out = list(protocol.held_out_frames(frames))
    early, late = protocol.accuracy([models[10], models[50]], held_out)
    figures = protocol.safety(models[50], held_out, seed, cut_outs(), MEASURES)
    return {'mIoU 10': early.miou, 'mIoU 50': late.miou} | figures


def main():
    given = options(__doc__)
    import torch

    from training.teacher import load_teacher

    teacher, rows = load_teacher(torch.float32), []  # Many CPUs only emulate bfloat16.
    for group, paths in given.groups.items():
        mean = mean_of([run(teacher, frames_of(p), s) for p in paths for s in range(given.seeds)])
        rows.append([group, *mean.values()])
    report([['DINOv2-small', *mean], *rows])


if __name__ == '__main__':
    if not find_spec('transformers'):
        skip('the extra `training`')
    main()
