"""`terrain-al export`."""

from argparse import Namespace
from collections import defaultdict

import numpy as np

from terrain_al.classes import UNKNOWN, parse_answer
from terrain_al.commands.output import new_folder, progress, write_image
from terrain_al.errors import InputError
from terrain_al.session.records import Label
from terrain_al.session.session import Session


def run(args: Namespace) -> None:
    """Write each picture that the operator labelled, and a mask with those windows painted in."""
    with Session(args.session, read_only=True) as session, new_folder(args.out) as folder:
        labels = [label for label in session.labels() if not label.own]
        if not labels:
            raise InputError(f'{args.session} has no labels: teach it first')
        by_picture = defaultdict(list)
        for label in labels:
            by_picture[label.picture].append(label)
        for kind in ('images', 'masks'):
            (folder / kind).mkdir()
        with progress(by_picture.values(), 'exporting', 'picture') as groups:
            for group in groups:
                bgr, mask = _painted(session, group)
                write_image(folder / 'images' / f'{group[0].id:06}.png', bgr)
                write_image(folder / 'masks' / f'{group[0].id:06}.png', mask)
    print(f'Wrote {len(labels)} labels on {len(by_picture)} pictures to {args.out}.')


def _painted(session: Session, labels: list[Label]) -> tuple[np.ndarray, np.ndarray]:
    windows = [session.picture(label.id) for label in labels]
    bgr = windows[0].bgr
    mask = np.full(bgr.shape[:2], UNKNOWN, np.uint8)
    for label, window in zip(labels, windows, strict=True):
        inside = mask[window.y : window.y + window.height, window.x : window.x + window.width]
        # Where windows overlap, obstacle wins over ground, and ground over unknown.
        np.maximum(inside, parse_answer(label.answer), out=inside)
    return bgr, mask
