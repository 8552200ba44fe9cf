"""`terrain-al export`."""

from argparse import Namespace
from collections import defaultdict

import numpy as np

from terrain_al.classes import GROUND, NAMES, OBSTACLE, UNKNOWN
from terrain_al.commands.output import new_folder, progress, write_image
from terrain_al.errors import InputError
from terrain_al.images.windows import Box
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
        if session.kinds:
            (folder / 'class_names.txt').write_text('\n'.join(session.kinds.words) + '\n')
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
    # Where windows overlap, obstacle wins over ground, and ground over unknown.
    order = [NAMES[UNKNOWN], NAMES[GROUND], *session.kinds.names, NAMES[OBSTACLE]]
    pairs = sorted(zip(labels, windows, strict=True), key=lambda pair: order.index(pair[0].answer))
    for label, window in pairs:
        box = Box(window.x, window.y, window.width, window.height)
        box.of(mask)[:] = session.kinds.words.index(label.answer)
    return bgr, mask
