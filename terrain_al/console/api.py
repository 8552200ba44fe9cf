"""The requests that the page makes. It pulls everything, so a slow link builds no backlog."""

import asyncio
import contextlib
import json
import secrets
from collections.abc import AsyncIterator, Callable
from importlib.resources import files
from typing import TYPE_CHECKING, Any, TypeVar

import cv2
import numpy as np
from aiohttp import web

from terrain_al.classes import ANSWERS, DECIDED, NAMES
from terrain_al.console.commands import parse_command
from terrain_al.console.live import Live
from terrain_al.errors import InputError
from terrain_al.images.drawing import crop
from terrain_al.images.windows import Picture

if TYPE_CHECKING:
    from terrain_al.session.session import Session
    from terrain_al.session.worker import Snapshot, Worker

HEARTBEAT_S = 1.0  # A waiting request is answered by then, which tells the page that we are here.
LIVE_PERIOD_S = 0.1
MAX_PAGE_SIZE = 24
THUMBNAIL_SIZE = 128
MAX_WAITING = 32
REMEMBERED_COMMANDS = 256

_TYPES = {'html': 'text/html', 'css': 'text/css', 'js': 'text/javascript', 'svg': 'image/svg+xml'}

T = TypeVar('T')


class _Turns:
    """Lets requests do some costly work one at a time, and refuses a flood."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._waiting = 0

    @contextlib.asynccontextmanager
    async def take(self) -> AsyncIterator[None]:
        if self._waiting >= MAX_WAITING:
            raise web.HTTPServiceUnavailable(text='too many requests at once: try again')
        self._waiting += 1
        try:
            async with self._lock:
                yield
        finally:
            self._waiting -= 1


class Api:
    """The handlers, which all run in the server's event loop."""

    def __init__(self, worker: 'Worker', live: Live, loop: asyncio.AbstractEventLoop) -> None:
        self._worker = worker
        self._live = live
        # After a restart the file may be another, and an id or frame number another window.
        self._run = secrets.token_hex(4)
        self._static = {
            file.name: file.read_bytes() for file in (files(__package__) / 'static').iterdir()
        } | {'classes.js': _classes_module()}
        self._snapshot = worker.snapshot
        self._revision = 0
        self._changed = asyncio.Event()
        self._commands: dict[str, asyncio.Future[str]] = {}
        # Questions, the gallery and the live view never wait in each other's line.
        self._questions, self._gallery, self._drawing = _Turns(), _Turns(), _Turns()

        def on_snapshot(_: 'Snapshot') -> None:
            with contextlib.suppress(RuntimeError):  # The worker outlives a closed loop.
                loop.call_soon_threadsafe(self._wake)

        worker.listen(on_snapshot)

    def routes(self) -> list[web.RouteDef]:
        """Return the routes, all below the token."""
        return [
            web.get('/{token}', self._add_slash),
            web.get('/{token}/state', self._state),
            web.get('/{token}/live', self._live_view),
            web.get('/{token}/labels', self._labels),
            web.get(r'/{token}/picture/{run}/{id:\d{1,9}}', self._picture),
            web.get(r'/{token}/thumbnail/{run}/{id:\d{1,9}}', self._thumbnail),
            web.post('/{token}/command', self._command),
            web.get('/{token}/{name:[^/]*}', self._file),
        ]

    def close(self) -> None:
        """Withdraw the commands still waiting, which can no longer be acknowledged."""
        for command in self._commands.values():
            command.cancel()

    async def _add_slash(self, request: web.Request) -> web.Response:
        raise web.HTTPFound(request.path + '/')

    async def _file(self, request: web.Request) -> web.Response:
        name = request.match_info['name'] or 'index.html'
        if name not in self._static:
            raise web.HTTPNotFound
        content_type = _TYPES.get(name.rpartition('.')[2])
        return web.Response(body=self._static[name], content_type=content_type, charset='utf-8')

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    def _describe(self) -> dict[str, Any]:
        before, now = self._snapshot, self._worker.snapshot
        self._snapshot = now
        if now.model is not before.model or now.status.labels != before.status.labels:
            self._revision += 1
        state = {
            'run': self._run,
            'revision': self._revision,  # Changes when the gallery may have.
            'questions': [query.id for query in now.queries],
            'counts': now.status.labels,
            'ready': now.status.ready,
            'enough': now.status.enough,
            'new_terrain': now.status.new_terrain,
            'frozen': now.status.frozen,
            'outdated': now.status.outdated,
            'error': now.error,
            **self._live.camera(),
        }
        return state | {'tag': f'{hash(repr(state)):x}'}

    async def _state(self, request: web.Request) -> web.Response:
        """Send the state once it differs from the one tagged `after`, or at the next heartbeat."""

        async def differs() -> None:
            while self._describe()['tag'] == request.query.get('after'):
                await self._changed.wait()

        with contextlib.suppress(asyncio.TimeoutError):
            await asyncio.wait_for(differs(), HEARTBEAT_S)
        return web.json_response(self._describe())

    async def _live_view(self, request: web.Request) -> web.Response:
        """Send the first frame newer than `after`, the one on the viewer's screen."""
        self._check_run(request.query.get('run'))
        on_screen = _number(request, 'after')
        # Looking now and then bounds the rate, and spares the mask's thread from waking us.
        for _ in range(round(HEARTBEAT_S / LIVE_PERIOD_S)):
            await asyncio.sleep(LIVE_PERIOD_S)
            if self._live.newest and self._live.newest.number != on_screen:
                break
        else:
            return web.Response(status=204)
        async with self._drawing.take():
            frame = self._live.newest
            view = request.query.get('view', 'mask')
            response = await _jpeg(lambda: frame.draw(view), quality=70)
        self._live.keep(request.query.get('viewer', ''), on_screen, frame)
        response.headers['X-Frame'] = str(frame.number)
        return response

    async def _labels(self, request: web.Request) -> web.Response:
        """Send a page of the labels with the given `answer`, the most doubted first."""
        async with self._gallery.take():
            labels = await self._in_worker(lambda session: session.labels())
        answer = request.query.get('answer')
        labels = [label for label in labels if not answer or label.answer == answer]
        labels.sort(key=lambda label: (-label.doubt, -label.id))
        size = min(_number(request, 'size') or MAX_PAGE_SIZE, MAX_PAGE_SIZE)
        pages = max(1, -(-len(labels) // size))
        page = min(_number(request, 'page'), pages - 1)
        rows = [
            {'id': label.id, 'answer': label.answer, 'doubt': round(float(label.doubt), 2)}
            for label in labels[page * size : (page + 1) * size]
        ]
        return web.json_response({'run': self._run, 'page': page, 'pages': pages, 'labels': rows})

    async def _picture(self, request: web.Request) -> web.Response:
        async with self._questions.take():
            picture = await self._stored_picture(request)
            response = await _jpeg(lambda: picture.bgr, quality=88)
        response.headers['X-Window'] = f'{picture.x} {picture.y} {picture.width} {picture.height}'
        return response

    async def _thumbnail(self, request: web.Request) -> web.Response:
        async with self._gallery.take():
            picture = await self._stored_picture(request)
            response = await _jpeg(lambda: crop(picture, THUMBNAIL_SIZE), quality=85)
        response.headers['Cache-Control'] = 'private, max-age=86400, immutable'
        return response

    async def _stored_picture(self, request: web.Request) -> Picture:
        self._check_run(request.match_info['run'])
        id = int(request.match_info['id'])
        return await self._in_worker(lambda session: session.picture(id))

    async def _command(self, request: web.Request) -> web.Response:
        """Carry out a command once, however often a bad link makes the page repeat its `key`."""
        # Browsers let no other origin send this type unless we agree first, which we never do.
        if request.content_type != 'application/json':
            raise web.HTTPUnsupportedMediaType(text='a command must be sent as application/json')
        try:
            body = await request.json()
            key, run = str(body['key']), body['run']
        except (ValueError, LookupError, TypeError, RecursionError, ConnectionError):
            raise web.HTTPBadRequest(text='a command is a JSON object with key and run') from None
        self._check_run(run)
        if key not in self._commands:
            self._commands[key] = self._in_worker(parse_command(body, self._live))
            if len(self._commands) > REMEMBERED_COMMANDS:
                del self._commands[next(iter(self._commands))]
        return web.Response(text=await asyncio.shield(self._commands[key]))

    def _check_run(self, run: Any) -> None:
        if run != self._run:
            raise InputError('terrain_al has restarted since that was shown, so it was not taken')

    def _in_worker(self, call: Callable[['Session'], T]) -> 'asyncio.Future[T]':
        return asyncio.wrap_future(self._worker.submit(call))


def _classes_module() -> bytes:
    """Return the table of classes as a module for the page."""
    lists = {'ANSWERS': ANSWERS, 'DECIDED': [NAMES[value] for value in DECIDED]}
    lines = (f'export const {name} = {json.dumps(words)};\n' for name, words in lists.items())
    return ''.join(lines).encode()


def _number(request: web.Request, name: str) -> int:
    text = request.query.get(name, '0')
    if not (text.isdecimal() and len(text) < 12):
        raise web.HTTPBadRequest(text=f'{name} must be a whole number')
    return int(text)


async def _jpeg(draw: Callable[[], np.ndarray], *, quality: int) -> web.Response:
    def encode() -> bytes:
        return cv2.imencode('.jpg', draw(), [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()

    return web.Response(body=await asyncio.to_thread(encode), content_type='image/jpeg')
