"""The secret in the console's address."""

import contextlib
import logging
import os
import re
import secrets
from pathlib import Path

_FORM = re.compile(rb'[0-9a-f]{32}')
_log = logging.getLogger(__name__)


def load_token(session_path: Path | None) -> str:
    """Return the token kept beside a session file, making one if need be.

    It is not in the session, which gets copied around. A session in memory has a new one each time.
    """
    token = secrets.token_hex(16)
    if session_path is None:
        return token
    path = Path(f'{session_path}.token')
    with contextlib.suppress(OSError):
        kept = path.read_bytes().strip()
        # One that other users could read or write is no secret any more.
        if _FORM.fullmatch(kept) and not path.stat().st_mode & 0o077:
            return kept.decode()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), 'w') as file:
            file.write(token + '\n')
    except OSError as error:
        _log.warning(
            "cannot write %s (%s): the console's address will change at the next start",
            path,
            error.strerror,
        )
    return token
