"""`terrain-al demo`."""

from argparse import Namespace

from terrain_al.ros import demo


def run(args: Namespace) -> int:
    """Run the demo, which gives its picture a name that is free."""
    return demo.run(
        args.log, out=args.out, labels=args.labels, console=args.console, topic=args.topic
    )
