"""The list of classes that a labelling tool writes beside its masks."""

import dataclasses
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from terrain_al.classes import CLASSES, UNKNOWN
from terrain_al.errors import InputError
from terrain_al.logs.files import blamed_on, list_files, read_text

Colour = tuple[int, ...]  # RGB.

_FILES = ('class_names.txt', 'label_names.txt', 'labelmap.txt', 'label_colors.txt')
_COLOURED_LINES = (
    r'(?P<name>[^:]+):\s*(?P<r>\d+)\s*,\s*(?P<g>\d+)\s*,\s*(?P<b>\d+)\s*(:.*)?',
    r'(?P<r>\d+)\s+(?P<g>\d+)\s+(?P<b>\d+)\s+(?P<name>.+)',
)
_IGNORE = '__ignore__'  # LabelMe's class -1, which its masks hold as 255.
_OURS = {word: each.value for each in CLASSES for word in (each.name, *each.aliases)}
_ALIASES = {word for each in CLASSES for word in each.aliases}
_BACKGROUNDS = ('background', '_background_', 'void', 'unlabeled', 'unlabelled', _IGNORE)


@dataclasses.dataclass(frozen=True)
class ClassList:
    """What a tool's masks mean, as the values of our classes. The kinds follow on from those."""

    path: Path = dataclasses.field(compare=False)
    by_index: tuple[int, ...]  # Empty if the list does not show which class is number 0.
    by_colour: dict[Colour, int]
    gives_colours: bool  # Otherwise they are Pascal VOC's, which the tools use by default.


def find_class_list(
    folders: list[Path], renames: str = '', kinds: Sequence[str] = ()
) -> ClassList | None:
    """Return the list in one of the folders. `renames` is like 'grass=ground,tree=obstacle'."""
    ours = _OURS | {name: value for value, name in enumerate(kinds, len(CLASSES))}
    meanings = _parse_renames(renames, ours)
    texts = (path for folder in folders for path in list_files(folder, ['.txt']))
    lists = [_read(path, meanings, ours) for path in texts if path.name.lower() in _FILES]
    for other in lists[1:]:
        if other != lists[0]:
            raise InputError(
                f'{lists[0].path} and {other.path} differ: keep the one that belongs to the masks'
            )
    return lists[0] if lists else None


def _parse_renames(text: str, ours: dict[str, int]) -> dict[str, int]:
    meanings = {}
    for pair in filter(str.strip, text.split(',')):
        name, _, word = map(_key, pair.rpartition('='))
        if not name or word not in ours:
            raise InputError(
                f'--classes has {pair!r:.60}: write NAME=CLASS, with one of {_choice(ours)}'
            )
        meanings[name] = ours[word]
    return meanings


def _read(path: Path, meanings: dict[str, int], ours: dict[str, int]) -> ClassList:
    with blamed_on(path):
        names, colours = _entries(path)
        values = _values(names, meanings, ours)
        by_colour: dict[Colour, int] = {}
        for index, (name, value) in enumerate(zip(names, values, strict=True)):
            colour = colours[index] if colours else _voc_colour(index)
            if by_colour.setdefault(colour, value) != value:
                raise InputError(f'{name} has the colour of another class: export it with its own')
        # Someone may list only the classes that they painted, and 0 is then not the first of them.
        numbered = values[0] == UNKNOWN or names[0] in meanings
        if not (numbered or colours):
            raise InputError(
                f'it starts with {names[0]}, so unpainted pixels would be that too: put '
                f'_background_ first, or confirm it with --classes {names[0]}={names[0]}'
            )
    unpainted = dict.fromkeys([_voc_colour(0), _voc_colour(255)], UNKNOWN)
    return ClassList(path, values if numbered else (), unpainted | by_colour, bool(colours))


def _entries(path: Path) -> tuple[list[str], list[Colour]]:
    """Return the names in order, and a colour for each or for none."""
    text = read_text(path)
    lines = [_key(line) for line in text.strip().splitlines() if not line.lstrip().startswith('#')]
    for pattern in _COLOURED_LINES:
        matches = {line: re.fullmatch(pattern, line) for line in lines if line}
        if found := [match for match in matches.values() if match]:
            if odd := [line for line, match in matches.items() if not match]:
                raise InputError(
                    f'{odd[0]!r:.60} has no colour: write it as {found[0][0]!r:.60} is'
                )
            colours = [tuple(int(match[part]) for part in 'rgb') for match in found]
            return [match['name'].strip() for match in found], colours
    names = lines[1:] if lines[:1] == [_IGNORE] else lines
    if not names:
        raise InputError('the list has no classes: write one name on each line, or remove it')
    if not all(names):
        raise InputError('an empty line leaves the numbers of the classes in doubt: remove it')
    return names, []


def _values(names: list[str], meanings: dict[str, int], ours: dict[str, int]) -> tuple[int, ...]:
    if absent := [name for name in meanings if name not in names]:
        raise InputError(f'it has no class {absent[0]}: give --classes some of {", ".join(names)}')
    known = dict.fromkeys(_BACKGROUNDS, UNKNOWN) | ours | meanings
    if strange := [name for name in names if name not in known]:
        raise InputError(
            f'the meaning of {", ".join(map(repr, strange)):.300} is not known: rename each to one '
            f'of {_choice(ours)}, in the list or with --classes NAME=ground,NAME=obstacle'
        )
    return tuple(known[name] for name in names)


def _choice(ours: dict[str, int]) -> str:
    return ', '.join(word for word in ours if word not in _ALIASES)


def _key(text: str) -> str:
    return unicodedata.normalize('NFC', text).strip().casefold()


def _voc_colour(index: int) -> Colour:
    """Deal the bits of the index out to red, green and blue in turn, from their top bit down."""
    return tuple(
        sum((index >> (3 * turn + channel) & 1) << (7 - turn) for turn in range(3))
        for channel in range(3)
    )
