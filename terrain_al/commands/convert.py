"""`terrain-al convert`."""

from argparse import Namespace

from terrain_al.commands.arguments import STILLS_HZ
from terrain_al.commands.output import new_folder, progress
from terrain_al.logs.reader import open_log
from terrain_al.logs.writer import TOPIC, write_bag


def run(args: Namespace) -> None:
    """Write the log as a rosbag2."""
    log = open_log(args.log, args.topic, classes=args.classes, depth=args.depth)
    rate = args.rate or log.rate or STILLS_HZ
    with new_folder(args.bag) as folder, progress(log, 'converting') as frames:
        count = write_bag(frames, folder, rate, even=bool(args.rate))
    masks = ', with their masks,' if log.labelled else ''
    print(f'Wrote {count} frames{masks} to {args.bag}: {TOPIC} at {rate:g} Hz.')
