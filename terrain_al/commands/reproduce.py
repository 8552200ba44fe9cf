"""`terrain-al reproduce`."""

from argparse import Namespace

from terrain_al.commands.output import new_folder
from terrain_al.experiments.reproduce import reproduce
from terrain_al.logs.reader import open_log


def run(args: Namespace) -> None:
    """Write the papers' figures and their table."""
    logs = [open_log(path, args.topic, classes=args.classes) for path in args.logs]
    with new_folder(args.out) as folder:
        reproduce(logs, folder, seeds=args.seeds, jobs=args.jobs)
    print(f'Wrote the figures and the table to {args.out}.')
