import json

import cv2
import joblib
import numpy as np
import pytest

from terrain_al import InputError
from terrain_al.experiments.reproduce import accuracy, circles, extraction, reproduce
from terrain_al.experiments.reproduce.reporting import Results, cell
from terrain_al.experiments.reproduce.samples import draw_samples
from terrain_al.logs.log import Log, LogFrame


class Bands(Log):
    """Blue sky over red obstacles over green ground; a frame's blue in the bands is its number."""

    name, labelled = 'bands $\\x$', True

    def __init__(self, frames, masked=lambda index: True):
        self.frames, self.masked = frames, masked

    def __len__(self):
        return self.frames

    def __iter__(self):
        truth = np.repeat(np.uint8([3, 2, 1]), 40)[:, None].repeat(60, axis=1)
        for index in range(self.frames):
            colours = np.uint8([[0, 0, 0], [index, 255, 0], [index, 0, 255], [255, 0, 0]])
            yield LogFrame(colours[truth], truth if self.masked(index) else None, str(index))


def test_a_sample_is_40_balanced_windows_from_each_of_20_masked_frames():
    first, second = draw_samples(Bands(90, masked=lambda index: index % 2), seeds=2)
    assert first.histograms.shape == (800, 15)
    centres = first.pixels.reshape(800, 16, 16, 3)[:, 8, 8]
    np.testing.assert_array_equal(first.classes, np.where(centres[:, 1], 1, 2))
    pairs, counts = np.unique(np.c_[centres[:, 0], first.classes], axis=0, return_counts=True)
    assert counts.tolist() == [20] * 40
    assert (pairs[:, 0] % 2).all() and pairs[:, 0].max() > 45
    assert not np.array_equal(first.pixels, second.pixels)


def test_a_log_without_enough_masks_is_refused_by_name(tmp_path):
    log = Bands(4)
    with pytest.raises(InputError, match='has 4 frames with both ground and obstacle'):
        reproduce([log], tmp_path, seeds=1, jobs=1)
    log.labelled = False
    with pytest.raises(InputError, match='has no masks'):
        reproduce([log], tmp_path, seeds=1, jobs=1)


def test_every_figure_and_table_is_written_under_any_joblib_back_end(tmp_path, capsys):
    with joblib.parallel_backend('threading'):
        reproduce([Bands(5)], tmp_path, seeds=1, jobs=2)
    for name in 'circles', 'accuracy', 'lambdas', 'criteria', 'low_rank', 'extraction':
        assert cv2.imread(str(tmp_path / f'{name}.png')).std() > 10
    table = (tmp_path / 'results.md').read_text(encoding='utf-8')
    assert table in capsys.readouterr().out
    assert table.count('\n## ') == 9 and 'nan' not in table
    (run,) = json.loads((tmp_path / 'results.json').read_text())['accuracy'][Bands.name]
    assert min(run[method][-1] for method in ('Random', 'NPR', 'LapRDD', 'NPDOD')) > 90


def test_accuracy_is_chance_where_the_windows_say_nothing():
    X, y = np.full((200, 15), 0.2), np.arange(200) % 2
    assert accuracy.run(X, y, seed=0)['NPDOD'].tolist() == [50] * 10
    assert {score for row in extraction.run(X, y, 0).values() for score in row} == {50}


def test_linear_designs_stay_on_the_outer_circle_and_gaussian_ted_does_not():
    inner = circles.run(0)
    assert not inner['NPDOD, linear'][:, :10].any()
    assert inner['TED, Gaussian'][:, :6].any(axis=1).all()


def test_the_spread_is_over_seeds_of_the_mean_over_logs():
    results = Results({'a': [{'x': 0}, {'x': 2}], 'b': [{'x': 10}, {'x': 12}]})
    assert cell(results['x']) == '6.0 ± 1.4'
