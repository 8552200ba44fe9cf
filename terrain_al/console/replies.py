"""What the handlers share: taking turns, reading a number, and sending a picture or an error."""

import asyncio
import contextlib
import html
from collections.abc import AsyncIterator, Awaitable, Callable

import cv2
import numpy as np
from aiohttp import web

MAX_WAITING = 32

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]

# It has no style sheet, which would need the token.
_ERROR_PAGE = """<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>terrain_al</title>
<h1>terrain_al</h1>
<h2>{}</h2>
</html>"""


class Turns:
    """Lets requests do some costly work one at a time, and refuses a flood."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._waiting = 0

    @contextlib.asynccontextmanager
    async def take(self) -> AsyncIterator[None]:
        """Wait for a turn, which lasts until the block ends."""
        if self._waiting >= MAX_WAITING:
            raise web.HTTPServiceUnavailable(text='too many requests at once: try again')
        self._waiting += 1
        try:
            async with self._lock:
                yield
        finally:
            self._waiting -= 1


def number_in(request: web.Request, name: str) -> int:
    """Return a whole number from the request's query; 0 if it is not given."""
    text = request.query.get(name, '0')
    if not (text.isdecimal() and len(text) < 12):
        raise web.HTTPBadRequest(text=f'{name} must be a whole number')
    return int(text)


async def jpeg(draw: Callable[[], np.ndarray], *, quality: int) -> web.Response:
    """Draw and encode a picture without holding up the event loop."""

    def encode() -> bytes:
        return cv2.imencode('.jpg', draw(), [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()

    return web.Response(body=await asyncio.to_thread(encode), content_type='image/jpeg')


@web.middleware
async def readable_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Give a browser that opens a wrong address a page, since phones show plain text tiny."""
    try:
        return await handler(request)
    except web.HTTPError as error:
        if 'text/html' not in request.headers.get('Accept', ''):
            raise
        page = _ERROR_PAGE.format(html.escape(error.text or error.reason))
        return web.Response(status=error.status, text=page, content_type='text/html')
