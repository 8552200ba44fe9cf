"""`terrain-al evaluate`."""

from argparse import Namespace
from contextlib import nullcontext

from terrain_al.commands.config import config_from
from terrain_al.commands.output import new_folder
from terrain_al.experiments.evaluate import evaluate


def run(args: Namespace) -> None:
    """Print the protocol's table; with `--out`, write the JSON and the curves too."""
    config = config_from(args)
    with new_folder(args.out) if args.out else nullcontext() as folder:
        evaluate(args.logs, config, seeds=args.seeds, out=folder, topic=args.topic)
    if args.out:
        print(f'Wrote the JSON and the curves to {args.out}.')
