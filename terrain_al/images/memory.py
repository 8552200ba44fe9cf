"""Telling a lack of memory from a damaged file, which decoders report alike."""

import re

import numpy as np

from terrain_al.errors import TerrainError

_NO_MEMORY = re.compile('(out of|insufficient|not enough|allocate) memory|bad_alloc', re.IGNORECASE)
_PLENTY = 2**30  # Bytes: several copies of the largest frame.


def is_out_of_memory(error: Exception) -> bool:
    """Tell whether an allocation failed. OpenCV, Pillow, SQLite and zstd say so only in words."""
    foreign = not isinstance(error, TerrainError)
    return isinstance(error, MemoryError) or (foreign and bool(_NO_MEMORY.search(str(error))))


def require_memory(size: int) -> None:
    """Raise a MemoryError unless that many bytes can be had."""
    np.empty(size, np.uint8)


def rule_out_memory(error: Exception) -> None:
    """Raise a MemoryError if memory was the cause, and not a damaged length asking for too much."""
    if is_out_of_memory(error):
        require_memory(_PLENTY)
