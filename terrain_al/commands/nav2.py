"""`terrain-al nav2`."""

import dataclasses
import math
import os
from argparse import Namespace

from terrain_al.commands.config import given_mount
from terrain_al.errors import InputError
from terrain_al.geometry.lens import Lens
from terrain_al.geometry.surveyor import Surveyor
from terrain_al.nav2.document import Document
from terrain_al.nav2.merge import merge
from terrain_al.nav2.settings import Nav2Settings

_WIDTH = 320  # Pixels of the lens that stands in for the camera's.


def run(args: Namespace) -> None:
    """Write the user's Nav2 parameters, with the scan added, to a new file."""
    settings = Nav2Settings(**{name: getattr(args, name) for name in Nav2Settings.declared()})
    if settings.distro == 'auto':
        humble = os.environ.get('ROS_DISTRO') == 'humble'
        settings = dataclasses.replace(settings, distro='humble' if humble else 'jazzy')
    if not (mount := given_mount(args)):
        raise InputError('--height must be above 0: give the metres from the ground to the lens')
    blind = Surveyor(_lens(settings), mount, body=args.body or '').view.blind
    document = Document(args.file)
    outcome = merge(document, settings, blind)
    text = f'# Written by terrain-al nav2 for {settings.distro}.\n{document.text}'
    try:
        with open(args.out, 'x', encoding='utf-8') as file:
            file.write(text)
    except FileExistsError:
        raise InputError(f'{args.out} exists: name a new file, or remove it') from None
    print(f'Wrote {args.out} for {settings.distro}, with a blind distance of {blind:.2f} m.')
    print(f'Start the node with robot.radius:={outcome.radius:g}, and with your odometry as odom.')
    for name in outcome.without_costs:
        print(
            f"The {name} costmap does not get the costs, as Nav2's static layer would shrink it "
            'to their size. For that, give it rolling_window: true, a width and a height.'
        )
    if monitor := outcome.new_monitor:
        print(
            'Your file had no Collision Monitor, which is what stops a blind robot. Make sure '
            f'that it runs, and that the motors follow {monitor["cmd_vel_out_topic"]}.'
        )


def _lens(settings: Nav2Settings) -> Lens:
    wide, high = (math.radians(each) for each in (settings.fov_width, settings.fov_height))
    return Lens.pinhole(_WIDTH, round(_WIDTH * math.tan(high / 2) / math.tan(wide / 2)), wide)
