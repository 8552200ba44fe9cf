"""`terrain-al demo`."""

from argparse import Namespace

from terrain_al.ros.demo import supervisor


def run(args: Namespace) -> int:
    """Run the demo, which gives its picture a name that is free."""
    return supervisor.run(
        args.log,
        out=args.out,
        labels=args.labels,
        console=args.console,
        topic=args.topic,
        classes=args.classes,
        self_teach=args.self_teach,
    )
