"""Write config/terrain_al.yaml and the parameter tables of reference.md from the declarations."""

import re
import textwrap
from pathlib import Path

from terrain_al.ros.demo.settings import OperatorSettings, ReplaySettings
from terrain_al.ros.parameters import declared
from terrain_al.ros.settings import NODE_SETTINGS

ROOT = Path(__file__).parent.parent
TABLES = {
    'terrain_node': NODE_SETTINGS,
    'replay_node': [ReplaySettings],
    'operator_node': [OperatorSettings],
}
HEADINGS = ('The node', 'Learning', 'Scan and grid', 'The web console')
PREAMBLE = """\
# Parameters of terrain_node, with their defaults. Copy this file, uncomment what you change, and
# pass it as params_file. A learning parameter that is set here replaces the session file's.
# `make docs` writes this file from the declarations.
/**/terrain_al:
  ros__parameters:
"""


def literal(value):
    return str(value).lower() if isinstance(value, bool) else repr(value)


def allowed(setting):
    if setting.choices:
        return ', '.join(setting.choices)
    return '' if setting.low is None else f'{setting.low:.10g} to {setting.high:.10g}'


def yaml():
    sections = []
    for heading, kind in zip(HEADINGS, NODE_SETTINGS, strict=True):
        lines = [f'## {heading}']
        for name, setting in declared(kind).items():
            limits = f' ({allowed(setting)})' if allowed(setting) else ''
            text = f'{setting.help.rstrip(".")}{limits}.'
            # ROS refuses a file that sets nothing, so one line stays in force.
            prefix = '' if name == 'frame_timeout' else '# '
            lines += ['', *(f'# {line}' for line in textwrap.wrap(text, 94))]
            lines.append(f'{prefix}{name}: {literal(setting.default)}')
        sections.append(textwrap.indent('\n'.join(lines), '    '))
    return PREAMBLE + '\n\n'.join(sections) + '\n'


def table(kinds):
    rows = ['| Parameter | Type | Default | Allowed | Meaning |', '|---|---|---|---|---|']
    for kind in kinds:
        rows += [
            f'| `{name}` | {type(setting.default).__name__} | `{literal(setting.default)}` '
            f'| {allowed(setting)} | {setting.help.rstrip(".")} |'
            for name, setting in declared(kind).items()
        ]
    return '\n'.join(rows)


def generated():
    """Return the text that each generated file should have."""
    page = ROOT / 'docs' / 'reference.md'
    text = re.sub(
        r'(<!-- parameters of (\w+) -->\n).*?(<!-- end -->)',
        lambda match: f'{match[1]}{table(TABLES[match[2]])}\n{match[3]}',
        page.read_text(),
        flags=re.DOTALL,
    )
    return {ROOT / 'config' / 'terrain_al.yaml': yaml(), page: text}


if __name__ == '__main__':
    for path, text in generated().items():
        path.write_text(text)
