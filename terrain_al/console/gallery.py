"""The labels as the page lists them."""

from typing import TYPE_CHECKING, Any

from terrain_al.classes import NAMES

if TYPE_CHECKING:
    from terrain_al.session.records import Label

MAX_PAGE_SIZE = 24
MAX_LISTINGS = 16


class Gallery:
    """Puts labels in order.

    Each edit changes every doubt. So that tiles stay where they are meanwhile, a listing by doubt
    keeps the order that it began with, and later labels go at its end.
    """

    def __init__(self) -> None:
        self._ranks: dict[str, dict[int, int]] = {}  # By listing, least recent first.

    def arrange(self, labels: list['Label'], show: str, listing: str) -> list['Label']:
        """Return them most doubted first, or else newest first and only those that `show` names."""
        if show != 'doubted':
            wanted = (label for label in labels if _is_shown(label, show))
            return sorted(wanted, key=lambda label: (-label.number, -label.id))
        ranks = self._ranks[listing] = self._ranks.pop(listing, {})
        if len(self._ranks) > MAX_LISTINGS:
            del self._ranks[next(iter(self._ranks))]
        for label in sorted(labels, key=lambda label: (-label.doubt, -label.number)):
            ranks.setdefault(label.id, len(ranks))
        return sorted(labels, key=lambda label: ranks[label.id])


def _is_shown(label: 'Label', show: str) -> bool:
    if show in NAMES or show.startswith('kind:'):
        return label.answer == show.removeprefix('kind:')
    return label.own or show != 'robot'


def page_of(labels: list['Label'], page: int, size: int) -> dict[str, Any]:
    """Return that page, counting from 0, or the last if there are fewer."""
    size = min(size or MAX_PAGE_SIZE, MAX_PAGE_SIZE)
    pages = max(1, -(-len(labels) // size))
    page = min(page, pages - 1)
    rows = [
        {'id': label.id, 'number': label.number, 'answer': label.answer, 'doubted': label.doubted}
        | ({'by': label.source} if label.own else {})
        for label in labels[page * size : (page + 1) * size]
    ]
    return {'page': page, 'pages': pages, 'labels': rows}
