"""The errors whose message is meant for the user: one line, with the cause and the way out."""


class TerrainError(Exception):
    """Something that the user can put right. The shells print it without a traceback."""


class InputError(TerrainError, ValueError):
    """A frame, answer, file or setting was refused, and nothing changed."""


class StoreError(TerrainError, OSError):
    """The session file cannot be opened or written, and is as it was."""
