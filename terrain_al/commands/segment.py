"""`terrain-al segment`."""

import logging
from argparse import Namespace
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from terrain_al.classes import MASK_LEGEND
from terrain_al.commands.above import FromAbove
from terrain_al.commands.config import given_config
from terrain_al.commands.output import new_folder, progress, write_image
from terrain_al.commands.sensing import sensed
from terrain_al.errors import InputError
from terrain_al.images.drawing import overlay
from terrain_al.logs.log import LogFrame
from terrain_al.logs.reader import open_log
from terrain_al.model.base import Model, Segmentation
from terrain_al.session.session import Session

Segmented = tuple[LogFrame, Segmentation]


def run(args: Namespace) -> None:
    """Write a mask for each frame of the log."""
    log = open_log(args.log, args.topic, masks=False, depth=args.depth)
    with new_folder(args.out) as folder:
        with Session(args.session, given_config(args), read_only=True) as session:
            model = session.model
        if not model.ready:
            raise InputError(
                f'{args.session} needs labels of both ground and obstacle: teach it first'
            )
        above = FromAbove(args, model, log.rate) if args.scan else None
        if args.overlays or above:
            (folder / 'overlays').mkdir()
        if model.kinds:
            (folder / 'kinds').mkdir()
        faults: Counter[str] = Counter()
        with progress(log, 'segmenting') as frames:
            work = partial(_segment, model, folder, args.overlays and not above)
            for frame, result in _in_threads(
                work, sensed(frames, log, args, model.body), args.jobs
            ):
                faults[result.fault] += 1
                if above:  # The map needs the frames in order.
                    _write_overlay(folder, frame, result, above.draw(frame, result.looks))
    for fault, count in faults.items():
        if fault:
            logging.getLogger(__name__).warning(
                '%d of the masks left all unknown: %s', count, fault
            )
    print(f'Wrote {faults.total()} masks to {args.out}: {MASK_LEGEND}.')


def _segment(model: Model, folder: Path, overlays: bool, frame: LogFrame, fault: str) -> Segmented:
    result = Segmentation.unknown(frame, fault) if fault else model.segment(frame)
    write_image(folder / f'{frame.name}.png', result.mask)
    if model.kinds:
        write_image(folder / 'kinds' / f'{frame.name}.png', result.kinds)
    if overlays:
        _write_overlay(folder, frame, result)
    return frame, result


def _write_overlay(
    folder: Path, frame: LogFrame, result: Segmentation, *beside: np.ndarray
) -> None:
    picture = cv2.hconcat([overlay(frame.bgr, result.kinds), *beside])
    write_image(folder / 'overlays' / f'{frame.name}.jpg', picture)


def _in_threads(
    work: Callable[[LogFrame, str], Segmented], frames: Iterable[tuple[LogFrame, str]], jobs: int
) -> Iterator[Segmented]:
    """Work on frames while the next are decoded. `Executor.map` would read the whole log first."""
    waiting: deque[Future[Segmented]] = deque()
    with ThreadPoolExecutor(jobs) as threads:
        for frame in frames:
            waiting.append(threads.submit(work, *frame))
            if len(waiting) > jobs:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)
