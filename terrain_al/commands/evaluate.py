"""`terrain-al evaluate`."""

from argparse import Namespace
from contextlib import nullcontext

from terrain_al.commands.config import given_config
from terrain_al.commands.output import new_folder
from terrain_al.experiments.evaluate import evaluate
from terrain_al.session.config import Config


def run(args: Namespace) -> None:
    """Print the protocol's table; with `--out`, write the JSON and the curves too."""
    config = (given_config(args) or Config()).over(Config())
    with new_folder(args.out) if args.out else nullcontext() as folder:
        evaluate(
            args.logs,
            config,
            seeds=args.seeds,
            out=folder,
            topic=args.topic,
            things=args.things,
            classes=args.classes,
        )
    if args.out:
        print(f'Wrote the JSON and the curves to {args.out}.')
