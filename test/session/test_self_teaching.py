import collections
import contextlib
import dataclasses
import functools
import sqlite3

import numpy as np
import pytest

from terrain_al import Config, InputError, Pose, Robot, Session, Shaper
from terrain_al.experiments.operator import answer, show
from terrain_al.experiments.protocol import accuracy
from terrain_al.logs.reader import open_log
from terrain_al.logs.world import RoughLog
from terrain_al.session.recipes import RECIPES, SelfTeaching

SIZE = 320, 240


@functools.cache
def drive(depth=True):
    """A minute's frames."""
    if not depth:
        return [dataclasses.replace(each, depth=None, relief=None) for each in drive()]
    return list(map(Shaper().shape, RoughLog(size=SIZE)))


def self_taught(frames, path=None, seed=0, **rules):
    recipe = dataclasses.replace(RECIPES['default'], self_teaching=SelfTeaching(**rules))
    session = Session(path, Config(seed=seed), recipe=recipe)
    session.self_teaching = Robot(radius=0.25)
    for frame in frames:
        session.observe(frame, frame.truth)
    return session


def sources(session):
    return collections.Counter(label.source for label in session.labels())


@pytest.mark.parametrize(('depth', 'loss'), [(True, 1), (False, 3)], ids=['depth', 'odometry'])
def test_a_minute_with_no_answers_comes_close_to_50(depth, loss):
    models = []
    for seed in range(3):  # One seed alone varies by half a point.
        asked = Session(config=Config(seed=seed))
        show(asked, drive(False))
        models += answer(asked, 50), self_taught(drive(depth), seed=seed).model
    scores = [each.miou for each in accuracy(models, RoughLog(100, frames=30, size=SIZE, rate=0.5))]
    assert np.mean(scores[1::2]) > np.mean(scores[::2]) - loss


def test_it_is_off_by_default_and_while_frozen():
    session = Session()
    show(session, drive()[:5])
    assert not session.labels()
    session = self_taught(drive()[:5])
    session.freeze()
    before = session.labels()
    show(session, drive()[5:9])
    assert session.labels() == before


def test_the_operator_is_asked_only_what_depth_cannot_answer():
    session = self_taught(drive()[:10])
    for query in session.queries():
        verdict = drive()[query.frame].relief.verdict
        window = verdict[
            query.y : query.y + query.height, query.x // 2 : (query.x + query.width) // 2
        ]
        assert (window != 1).any()
    assert session.queries()


def spoilt(how):
    """Return frames whose odometry counts on while the robot does something else."""
    frames = drive(False)[:30]
    if how == 'pushing':
        noise = np.random.default_rng(0).integers(0, 30, 30).astype(np.uint8)
        pictures = [np.maximum(frames[0].bgr, level) for level in noise]
        return [dataclasses.replace(f, bgr=bgr) for f, bgr in zip(frames, pictures, strict=True)]
    if how == 'lifted':
        pictures = [drive(False)[index * 37 % 120].bgr for index in range(30)]
        return [dataclasses.replace(f, bgr=bgr) for f, bgr in zip(frames, pictures, strict=True)]
    if how == 'slipping':
        poses = [Pose(2.5 * f.pose.x, 2.5 * f.pose.y, f.pose.heading) for f in frames]
    else:
        poses = [f.pose._replace(x=f.pose.x + 0.8 * n) for n, f in enumerate(frames)]
    return [dataclasses.replace(f, pose=pose) for f, pose in zip(frames, poses, strict=True)]


@pytest.mark.parametrize('how', ['pushing', 'slipping', 'lifted', 'jumping'])
def test_odometry_that_the_picture_does_not_confirm_teaches_no_ground(how):
    assert sources(self_taught(drive(False)[:30]))['driving'] > 5
    assert not sources(self_taught(spoilt(how)))['driving']


def test_the_robots_labels_stay_out_of_the_operators_counts_and_undo():
    session = self_taught(drive()[:5])
    status = session.status()
    assert status.ready and status.own == 5 and not any(status.labels.values())
    assert session.edits().next_number == 1
    with pytest.raises(InputError, match='nothing to undo'):
        session.undo()
    label = session.teach(drive()[0], 160, 5, 'obstacle')
    show(session, drive()[5:8])
    assert session.undo() == f'took back obstacle for {label}' and session.status().own == 8


def test_they_are_kept_and_give_the_same_mask_after_a_restart(tmp_path):
    with self_taught(drive()[:10], tmp_path / 'own.db') as session:
        labels, mask = session.labels(), session.segment(drive()[20]).mask
    with Session(tmp_path / 'own.db') as session:
        assert session.labels() == labels and all(label.own for label in labels)
        assert np.array_equal(session.segment(drive()[20]).mask, mask)


def rows(path, table):
    with contextlib.closing(sqlite3.connect(path)) as sql:
        return sql.execute(f'SELECT count(*) FROM {table}').fetchone()[0]


def test_they_are_bounded_in_number_and_on_the_disk_and_can_be_dropped(tmp_path):
    path = tmp_path / 'own.db'
    with self_taught(drive()[:40], path, least=50, most=8, refill=1) as session:
        kept = session.teach(drive()[0], 160, 5, 'obstacle')
        assert session.status().own == 8 and session.labels()[0].id > 1
        assert all(rows(path, table) <= 9 for table in ('pictures', 'windows', 'steps', 'examples'))
        assert session.drop_own_labels() == 8
        assert [label.id for label in session.labels()] == [kept] and rows(path, 'pictures') == 1


def test_the_operator_can_take_over_a_label_of_the_robots_or_delete_it(tmp_path):
    with self_taught(drive()[:6], tmp_path / 'own.db') as session:
        first, second = session.labels()[:2]
        session.answer(first.id, 'unknown')
        session.delete(second.id)
        labels = session.labels()
        assert (labels[0].answer, labels[0].own, labels[0].number) == ('unknown', False, 1)
        assert len(labels) == 5
    with Session(tmp_path / 'own.db') as session:
        assert session.labels() == labels


def is_lawn(frame):
    green = frame.bgr[..., 1].astype(int) > frame.bgr[..., 2] + 8
    return green & (frame.truth == 1) & (np.arange(240)[:, None] > 120)


def test_the_operator_can_forbid_level_ground_and_it_stays_forbidden():
    session = self_taught(drive()[:40])
    before = session.status().own
    for frame in drive()[:40:5]:
        inside = np.argwhere(is_lawn(frame)[:-9, :-9] & is_lawn(frame)[9:, 9:]) + 4
        y, x = inside[len(inside) // 2]
        session.teach(frame, x, y, 'obstacle')
    assert session.status().own < before
    show(session, drive()[40:80])
    lawn, path = [], []
    for frame in drive()[80::5]:
        ground = session.segment(frame).mask[130:] == 1
        lawn.append(ground[is_lawn(frame)[130:]])
        path.append(ground[(~is_lawn(frame) & (frame.truth == 1))[130:]])
    assert np.concatenate(lawn).mean() < 0.1 and np.concatenate(path).mean() > 0.7


@pytest.mark.parametrize('name', ['lab', 'cabinet'])
def test_colour_alone_agrees_with_real_depth_that_did_not_teach_it(request, data, name):
    shaper = Shaper(handheld=True)
    frames = [shaper.shape(each) for each in open_log(data / 'depth' / name)]
    session = self_taught(frames[: len(frames) // 2])
    while session.teach_itself():
        pass
    pairs = []
    for frame in frames[len(frames) // 2 :]:
        verdict, mask = frame.relief.verdict, session.segment(frame.bgr).mask[1::2, 2::4]
        pairs.append(np.array([mask == 1, verdict == 1])[:, verdict > 0])
    by_colour, by_depth = np.hstack(pairs)
    assert by_colour[~by_depth].mean() < 0.05 and by_colour[by_depth].mean() > 0.5
    if name == 'lab':
        request.applymarker(pytest.mark.xfail(reason='docs/self-teaching.md lists this miss'))
    assert np.mean(by_colour == by_depth) > 0.95
