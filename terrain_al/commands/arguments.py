"""The command line's grammar. Nothing here may import NumPy."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from terrain_al import __version__
from terrain_al.console.settings import ConsoleSettings
from terrain_al.errors import InputError
from terrain_al.geometry.robot import Robot
from terrain_al.nav2.settings import Nav2Settings
from terrain_al.ros.navigation.settings import MOUNT_PARTS, NavigationSettings
from terrain_al.session.config import PRESETS, Config
from terrain_al.settings import Setting

_LOG = 'a LAGR folder, a folder of images (images/ and masks/ if labelled), a video or a bag'
_OUT = 'A new or empty folder'
_METAVARS = {int: 'N', float: 'X', str: 'TEXT'}
LABELS = Setting(50, 'How many questions the scripted operator answers.', 1, 100_000)
STILLS_HZ = 10.0
_CLASSES = Setting('', "What a labelling tool's classes are, as in grass=ground,tree=obstacle.")
_DEPTH = Setting(
    '', "A bag's depth or cloud topic, or none. Without this, depth that is registered is used."
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f'{self.prog}: {message} (see {self.prog} --help)\n')


def make_parser() -> argparse.ArgumentParser:
    """Return the parser. Its `command` names the module of this package to run."""
    parser = _Parser(
        prog='terrain-al',
        description='Teach a ground robot its terrain from a few answers.',
        epilog=f'A LOG is {_LOG}.',
    )
    parser.add_argument('--version', action='version', version=f'%(prog)s {__version__}')
    commands = parser.add_subparsers(dest='command', metavar='COMMAND', required=True)
    for declare in (
        _demo,
        _teach,
        _segment,
        _export,
        _copy,
        _convert,
        _nav2,
        _evaluate,
        _reproduce,
    ):
        name, text = declare.__name__[1:], declare.__doc__
        # No abbreviations, or --seed would pass for --seeds.
        declare(commands.add_parser(name, help=text, description=text, allow_abbrev=False))
    return parser


def _demo(parser: argparse.ArgumentParser) -> None:
    """Run the node, a replay and a scripted operator; end with a score and a picture."""
    _add_log(parser, 'log', '?', 'Without it, the rendered world.')
    _add_setting(parser, '--classes', _CLASSES)
    parser.add_argument(
        '--out',
        metavar='DIR',
        type=_path,
        default=Path(),
        help="The picture's folder. Default: here.",
    )
    _add_setting(parser, '--labels', LABELS)
    parser.add_argument('--console', action='store_true', help='Answer by hand, in the browser.')
    parser.add_argument(
        '--self-teach',
        action='store_true',
        help='Let the robot answer, from depth and odometry. The rendered world then has both.',
    )


def _teach(parser: argparse.ArgumentParser) -> None:
    """Answer questions about a log in the browser, or label it from its masks or its depth."""
    _add_log(parser)
    _add_session(parser, 'The session to create, or to add to.')
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        '--oracle', action='store_true', help="Answer the questions from the log's masks."
    )
    source.add_argument(
        '--masks',
        action='store_true',
        help="Ask nothing: take labels from the log's masks, painted or exported.",
    )
    source.add_argument(
        '--self-teach',
        action='store_true',
        help="Ask nothing: answer from the log's depth and poses.",
    )
    _add_setting(parser, '--labels', LABELS, default=None)
    _add_setting(parser, '--classes', _CLASSES)
    console = ConsoleSettings.declared()
    _add_setting(parser, '--host', console['console_host'])
    _add_setting(parser, '--port', console['console_port'])
    _add_rig(parser)
    _add_config(parser)


def _segment(parser: argparse.ArgumentParser) -> None:
    """Write one mask PNG per frame: 0 unknown, 1 ground, 2 obstacle."""
    _add_log(parser)
    _add_session(parser)
    _add_out(parser, 'for the masks')
    parser.add_argument(
        '--overlays', action='store_true', help='Also write tinted frames, into overlays/.'
    )
    parser.add_argument(
        '--scan', action='store_true', help='Write overlays with the scan from above beside them.'
    )
    _add_rig(parser)
    _add_jobs(parser, 'Frames segmented at once.', min(os.cpu_count() or 1, 4))
    _add_config(parser)


def _export(parser: argparse.ArgumentParser) -> None:
    """Write a session's labels as images and masks, readable as a LOG."""
    _add_session(parser)
    _add_out(parser, 'for images/ and masks/')


def _copy(parser: argparse.ArgumentParser) -> None:
    """Copy a session safely, even while a node is adding to it."""
    _add_session(parser)
    parser.add_argument('copy', metavar='COPY', type=_path, help='A new file for the copy.')


def _convert(parser: argparse.ArgumentParser) -> None:
    """Write a log, with its masks, as a rosbag2 for `ros2 bag play`."""
    _add_log(parser)
    _add_setting(parser, '--classes', _CLASSES)
    _add_setting(parser, '--depth', _DEPTH)
    parser.add_argument('bag', metavar='BAG', type=_path, help=f'{_OUT} for the bag.')
    rate = Setting(
        STILLS_HZ, "Frames a second; without it, the log's own if it has one.", 0.01, 1e3
    )
    _add_setting(parser, '--rate', rate, default=None)


def _nav2(parser: argparse.ArgumentParser) -> None:
    """Add the scan to your Nav2 parameters, beside your own sensors, in a new file."""
    parser.add_argument('file', metavar='FILE', type=_path, help='Your Nav2 parameter file.')
    parser.add_argument('--out', metavar='NEW', type=_path, required=True, help='The new file.')
    _add_mount(parser, required=True)
    _add_setting(parser, '--body', Config.declared()['body'])
    for name, setting in Nav2Settings.declared().items():
        _add_setting(parser, f'--{name.replace("_", "-")}', setting)


def _evaluate(parser: argparse.ArgumentParser) -> None:
    """Run the field protocol on labelled logs: a table, JSON and learning curves."""
    _add_log(parser, 'logs', '+')
    _add_setting(parser, '--classes', _CLASSES)
    _add_out(parser, 'for the JSON and the curves', required=False)
    parser.add_argument(
        '--things',
        metavar='DIR',
        type=_path,
        help='Transparent PNGs of real things, to stand on the ground and look for.',
    )
    _add_seeds(parser)
    _add_config(parser)


def _reproduce(parser: argparse.ArgumentParser) -> None:
    """Run the two papers' experiments, and draw their figures."""
    _add_log(parser, 'logs', '*', 'Without one, the rendered world.')
    _add_setting(parser, '--classes', _CLASSES)
    _add_out(parser, 'for the figures and the table')
    _add_seeds(parser)
    _add_jobs(parser, 'Runs at once.', os.cpu_count() or 1)


def _add_log(
    parser: argparse.ArgumentParser, name: str = 'log', nargs: Any = None, more: str = ''
) -> None:
    parser.add_argument(name, metavar='LOG', type=_path, nargs=nargs, help=f'A{_LOG[1:]}. {more}')
    parser.add_argument('--topic', help='The image topic, if a bag has several.')


def _add_session(
    parser: argparse.ArgumentParser, text: str = 'The session; a node may be using it.'
) -> None:
    parser.add_argument('--session', metavar='FILE', type=_path, required=True, help=text)


def _add_out(parser: argparse.ArgumentParser, purpose: str, *, required: bool = True) -> None:
    text = f'{_OUT} {purpose}.'
    parser.add_argument('--out', metavar='DIR', type=_path, required=required, help=text)


def _add_mount(parser: argparse.ArgumentParser, *, required: bool) -> Any:
    group, declared = parser.add_argument_group('mount'), NavigationSettings.declared()
    height = 'Height of the lens above the ground (m).'
    _add_setting(group, '--height', declared['camera_height'], required=required, help=height)
    for part in MOUNT_PARTS[1:]:
        _add_setting(group, f'--{part}', declared[f'camera_{part}'])
    return group


def _add_rig(parser: argparse.ArgumentParser) -> None:
    _add_setting(parser, '--depth', _DEPTH)
    group = _add_mount(parser, required=False)
    group.description = "A log's own calibration and TF serve unless you give these."
    _add_setting(group, '--ground-z', NavigationSettings.declared()['ground_z'])
    fov = Setting(0.0, "The lens's horizontal field of view (degrees).", 0.0, 170.0)
    _add_setting(group, '--fov-width', fov)
    group = parser.add_argument_group('robot')
    for name, setting in Robot.declared().items():
        _add_setting(group, f'--robot-{name.replace("_", "-")}', setting)


def _add_seeds(parser: argparse.ArgumentParser) -> None:
    _add_setting(parser, '--seeds', Setting(5, 'How many seeds to average over.', 1, 1000))


def _add_jobs(parser: argparse.ArgumentParser, text: str, default: int) -> None:
    _add_setting(parser, '--jobs', Setting(default, text, 1, 1024))


def _add_config(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        'learner', 'A session keeps the settings that it was taught with, except those given here.'
    )
    group.add_argument('--preset', choices=PRESETS, help="The default learner, or the paper's.")
    for name, setting in Config.declared().items():
        _add_setting(group, f'--{name.replace("_", "-")}', setting, default=None)


def _add_setting(parser: Any, option: str, setting: Setting, **changes: Any) -> None:
    choices = f' One of {", ".join(setting.choices)}.' if setting.choices else ''
    default = f' Default: {setting.default}.' if setting.default != '' else ''
    keywords: dict[str, Any] = {
        'default': setting.default,
        'help': f'{setting.help.rstrip(".")}.{choices}{default}'.replace('%', '%%'),
    }
    if isinstance(setting.default, bool):
        keywords['action'] = argparse.BooleanOptionalAction
    else:
        keywords['metavar'] = 'NAME' if setting.choices else _METAVARS[type(setting.default)]
        keywords['type'] = _reader_of(setting)
    parser.add_argument(option, **keywords | changes)


def _reader_of(setting: Setting) -> Callable[[str], Any]:
    def read(text: str) -> Any:
        try:
            value = type(setting.default)(text)
        except ValueError:
            value = text  # For `checked` to refuse in its own words.
        try:
            return setting.checked('it', value)
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return read


def _path(text: str) -> Path:
    if not text:  # An unset shell variable; Path would take it for the current folder.
        raise argparse.ArgumentTypeError('the path is empty')
    return Path(os.path.expanduser(text))  # The shell leaves the ~ of --out=~/masks alone.
