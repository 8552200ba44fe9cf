"""`terrain-al teach`."""

import contextlib
import logging
import os
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator

from terrain_al.classes import ANSWERS
from terrain_al.commands.arguments import LABELS
from terrain_al.commands.config import given_config, given_robot
from terrain_al.commands.output import progress
from terrain_al.commands.sensing import sensed
from terrain_al.errors import InputError
from terrain_al.experiments.operator import answer, show
from terrain_al.kinds import parse_kinds
from terrain_al.logs.log import Log, LogFrame
from terrain_al.logs.reader import open_log
from terrain_al.session.session import Session
from terrain_al.session.worker import OBSERVE_PERIOD


def run(args: Namespace) -> None:
    """Create the session, or add to it."""
    if args.labels and not args.oracle:
        raise InputError('--labels counts the answers of --oracle: give both, or neither')
    from_masks = args.oracle or args.masks
    depth = args.depth if args.self_teach else 'none'
    new = not os.path.lexists(args.session)
    kinds = _kinds(args, new) if from_masks else ()
    log = open_log(
        args.log, args.topic, masks=from_masks, classes=args.classes, depth=depth, kinds=kinds
    )
    if from_masks and not log.labelled:
        raise InputError(
            f'{args.log} has no masks: put them in masks/ beside images/, '
            'or answer in the browser, without --oracle and --masks'
        )
    with Session(args.session, given_config(args)) as session:
        before = _labels(session)
        try:
            _teach(args, log, session)
        except BaseException:
            if new and not session.labels():
                with contextlib.suppress(OSError):  # It may never have been made.
                    args.session.unlink()  # Or its settings would carry over to the next try.
            raise
        after, own = _labels(session), session.counts()['own']
    added = sum(after[name] - before[name] for name in ANSWERS)
    counts = ', '.join(f'{count} {name}' for name, count in after.items())
    counts += f", and {own} labels of the robot's" * bool(own)
    print(f'Added {added} labels. ' * (not args.self_teach) + f'{args.session} now has {counts}.')


def _kinds(args: Namespace, new: bool) -> tuple[str, ...]:
    """Return the kinds that will be in force. The log is checked before the session is changed."""
    if args.kinds is not None or new or not args.session.stat().st_size:
        return parse_kinds(args.kinds or '').names
    with Session(args.session, read_only=True) as session:
        return session.kinds.names


def _teach(args: Namespace, log: Log, session: Session) -> None:
    if args.oracle:
        _answer_questions(log, session, args.labels or int(LABELS.default))
    elif args.masks:
        _take_masks(log, session)
    elif args.self_teach:
        _let_it_answer(args, log, session)
    else:
        from terrain_al.console.desk import teach  # aiohttp is slow to import.

        teach(log, session, host=args.host, port=args.port)
        return
    # Training now also leaves the labels' descriptors in the file, for a quick start on the robot.
    if not session.model.ready:
        logging.getLogger(__name__).warning('no mask yet: it needs both ground and obstacle labels')


def _answer_questions(log: Log, session: Session, count: int) -> None:
    _check_thawed(session)
    with progress(log, 'reading') as frames:
        show(session, frames)
    with progress(range(count), 'answering', 'answer') as numbers:
        for number in numbers:
            if not session.queries():
                logging.getLogger(__name__).warning('no questions are left after %d', number)
                break
            answer(session, 1)


def _let_it_answer(args: Namespace, log: Log, session: Session) -> None:
    _check_thawed(session)
    session.self_teaching, faults = given_robot(args), Counter[str]()
    with progress(log, 'teaching') as frames:
        for frame, fault in sensed(_spaced(frames), log, args, session.config.body):
            faults[fault] += 1
            session.observe(frame)
    # A short log ends before the design has had its turns.
    while session.teach_itself():
        pass
    del faults['']
    for fault, count in faults.items():
        logging.getLogger(__name__).warning('the depth of %d frames is unused: %s', count, fault)
    if not session.counts()['own']:
        raise InputError(
            f'{log.name} gave the robot nothing to answer from: it needs a calibration, and either '
            'depth, or a mount and poses of a robot that drives ahead over ground with some texture'
        )


def _spaced(frames: Iterable[LogFrame]) -> Iterator[LogFrame]:
    """Yield stamped frames as far apart as the node observes them."""
    last = None
    for frame in frames:
        if not (last and frame.stamp_ns and 0 < frame.stamp_ns - last < 0.99e9 * OBSERVE_PERIOD):
            last = frame.stamp_ns
            yield frame


def _take_masks(log: Log, session: Session) -> None:
    _check_thawed(session)
    taken = 0
    with progress(log, 'teaching') as frames:
        for frame in frames:
            if frame.truth is not None and frame.truth.any():
                try:
                    taken += len(session.teach_mask(frame, frame.truth, frame.kinds))
                except InputError as error:  # A black frame, say, must not cost the rest.
                    logging.getLogger(__name__).warning('frame %s: %s', frame.name, error)
    if not taken:
        raise InputError(
            f'the masks of {log.name} gave no labels: paint larger patches of 1 (ground) and '
            '2 (obstacle), on well-exposed frames'
        )


def _check_thawed(session: Session) -> None:
    if session.frozen:
        raise InputError(f'{session.path} is frozen: unfreeze it in the console first')


def _labels(session: Session) -> dict[str, int]:
    counts = session.counts()
    return {name: counts[name] for name in ANSWERS} | counts['kinds']
