"""What the page is told of the session."""

import json
from typing import TYPE_CHECKING, Any

from terrain_al.classes import ANSWERS, DECIDED, NAMES
from terrain_al.kinds import KIND_COLOURS, Kinds

if TYPE_CHECKING:
    from terrain_al.session.worker import Snapshot


def describe(now: 'Snapshot', author: str) -> dict[str, Any]:
    """Return the questions and the progress, and what one operator can undo."""
    status = now.status
    flags = ('own', 'ready', 'enough', 'new_terrain', 'frozen', 'outdated', 'checking')
    return {name: getattr(status, name) for name in flags} | {
        'questions': [query.id for query in now.queries],
        'checks': [query.id for query in now.queries if query.check],
        'next_number': now.edits.next_number,
        'can_undo': author in now.edits.can_undo,
        'can_redo': author in now.edits.can_redo,
        'counts': status.labels,
        'kinds': str(now.model.kinds),
        'score': status.score.lines() if status.score else [],
        'loading': now.loading,
        'error': now.error,
    }


def classes_module(kinds: Kinds) -> bytes:
    """Return the answers and the kinds as a module for the page."""
    each = zip(kinds.names, kinds.costs, KIND_COLOURS, strict=False)
    values = {
        'CLASSES': ANSWERS,
        'ANSWERS': kinds.answers,
        'DECIDED': [*kinds.names, *(NAMES[value] for value in DECIDED)],
        'KINDS': [{'name': n, 'cost': cost, 'colour': f'rgb{bgr[::-1]}'} for n, cost, bgr in each],
        'LISTED': str(kinds),
    }
    return ''.join(f'export const {n} = {json.dumps(v)};\n' for n, v in values.items()).encode()
