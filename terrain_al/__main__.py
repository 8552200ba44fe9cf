"""`python -m terrain_al`, the same as `terrain-al`."""

import sys

from terrain_al.cli import main

if __name__ == '__main__':
    sys.exit(main())
