"""`terrain-al copy`."""

from argparse import Namespace

from terrain_al.session.session import Session


def run(args: Namespace) -> None:
    """Write the whole session to a new file."""
    with Session(args.session, read_only=True) as session:
        session.save_copy(args.copy)
    print(f'Copied {args.session} to {args.copy}.')
