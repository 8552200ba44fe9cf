import contextlib
import shutil
import sqlite3

import numpy as np
import pytest
from support.scene import miou, scene, shown

from terrain_al import Config, Session
from terrain_al.experiments.operator import answer

BGR = scene()[0][0]


@pytest.mark.parametrize('preset', ['default', 'paper'])
def test_a_restart_gives_the_same_settings_labels_and_mask(tmp_path, preset):
    config = Config.from_preset(preset, seed=4)
    with Session(tmp_path / 'le pré?#' / 'field.db', config) as first:
        result, labels = answer(shown(first), 20).segment(BGR), first.labels()
    with Session(first.path) as second:
        assert (second.config, second.labels()) == (config, labels)
        assert np.array_equal(second.segment(BGR).mask, result.mask)
        assert np.array_equal(second.segment(BGR).confidence, result.confidence)


def test_the_model_is_rebuilt_from_the_pixels_alone(taught):
    with Session(taught) as session:
        mask = session.segment(BGR).mask
    with contextlib.closing(sqlite3.connect(taught)) as sql, sql:
        assert sql.execute("UPDATE examples SET version = 'older', data = x'00'").rowcount
    with Session(taught) as session:
        assert np.array_equal(session.segment(BGR).mask, mask)


def test_labels_of_one_recipe_teach_the_other(tmp_path):
    with Session(tmp_path / 'field.db', Config.paper(selector='random')) as session:
        answer(shown(session), 30)
    with Session(session.path, Config()) as session:
        assert session.model.drivable and miou(session.model) > 80


def test_ids_are_not_reused_and_a_reply_that_crosses_a_restart_is_taken(tmp_path):
    seen = []
    for seed in range(4):
        with Session(tmp_path / 'field.db', Config(seed=seed, batch_size=100)) as session:
            if seen:
                session.answer(seen[-1], 'unknown')
            seen += sorted(query.id for query in shown(session).queries())
    assert seen == sorted(set(seen)) and len(seen) == 400
    with Session(session.path) as session:
        assert [label.id for label in session.labels()] == seen[99:300:100]


def test_a_copy_of_the_open_file_is_the_whole_session(taught, tmp_path):
    with Session(taught) as session:
        mask = answer(shown(session), 3).segment(BGR).mask
        with Session(shutil.copy(taught, tmp_path / 'copy.db')) as copy:
            assert np.array_equal(copy.segment(BGR).mask, mask)
