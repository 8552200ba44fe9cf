"""The requests that the page makes. It pulls everything, so a slow link builds no backlog."""

import asyncio
import contextlib
import dataclasses
import secrets
import time
from collections.abc import Callable
from importlib.resources import files
from typing import TYPE_CHECKING, Any, TypeVar

from aiohttp import web

from terrain_al.console.commands import Outcome, parse_command
from terrain_al.console.gallery import Gallery, page_of
from terrain_al.console.live import Live, LiveFrame
from terrain_al.console.map import PERIOD_S, SIDE, MapView
from terrain_al.console.player import VERBS, Player
from terrain_al.console.replies import Turns, jpeg, number_in
from terrain_al.console.state import classes_module, describe
from terrain_al.errors import InputError
from terrain_al.frame import Frame, Origin
from terrain_al.images.drawing import brightened, crop, display_gain
from terrain_al.images.windows import Picture

if TYPE_CHECKING:
    from terrain_al.session.session import Session
    from terrain_al.session.worker import Snapshot, Worker

HEARTBEAT_S = 1.0  # A waiting request is answered by then, which tells the page that we are here.
LIVE_PERIOD_S = 0.1
THUMBNAIL_SIZE = 128
REMEMBERED_COMMANDS = 256

_TYPES = {'html': 'text/html', 'css': 'text/css', 'js': 'text/javascript', 'svg': 'image/svg+xml'}

T = TypeVar('T')


class Api:
    """The handlers, which all run in the server's event loop."""

    def __init__(
        self,
        worker: 'Worker',
        live: Live,
        map_: MapView,
        player: Player | None,
        loop: asyncio.AbstractEventLoop,
    ) -> None:
        self._worker, self._live, self._map, self._player = worker, live, map_, player
        self._kinds = worker.snapshot.model.kinds
        # After a restart the file may be another, and an id or frame number another window.
        self._run = secrets.token_hex(4)
        self._static = {
            file.name: file.read_bytes() for file in (files(__package__) / 'static').iterdir()
        } | {'classes.js': classes_module(self._kinds)}
        self._snapshot = worker.snapshot
        self._revision = 0
        self._changed = asyncio.Event()
        self._commands: dict[str, asyncio.Future[Outcome]] = {}
        self._listings = Gallery()
        # Questions, the gallery and the live view never wait in each other's line.
        self._questions, self._gallery, self._drawing = Turns(), Turns(), Turns()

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
            web.get('/{token}/held', self._held_view),
            web.get('/{token}/map', self._map_view),
            web.post('/{token}/player', self._play),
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

    def _describe(self, author: str) -> dict[str, Any]:
        before, now = self._snapshot, self._worker.snapshot
        self._snapshot = now
        if now.model is not before.model or now.status.labels != before.status.labels:
            self._revision += 1
        player = self._player if self._player and self._player.present else None
        state = {
            'run': self._run,
            'revision': self._revision,  # Changes when the gallery may have.
            **describe(now, author),
            **self._live.cameras(),
            'map': self._map.state(),
            'log': player and ('paused' if player.paused else 'playing'),
        }
        # A poll and a command's reply may overtake each other: the version tells which is newer.
        return state | {'tag': f'{hash(repr(state)):x}', 'version': now.version}

    async def _state(self, request: web.Request) -> web.Response:
        """Send the state once it differs from the one tagged `after`, or at the next heartbeat."""
        author = request.query.get('author', '')

        async def differs() -> None:
            while self._describe(author)['tag'] == request.query.get('after'):
                await self._changed.wait()

        with contextlib.suppress(asyncio.TimeoutError):
            await asyncio.wait_for(differs(), HEARTBEAT_S)
        return web.json_response(self._describe(author))

    async def _live_view(self, request: web.Request) -> web.Response:
        """Send the first frame newer than `after`, the one on the viewer's screen."""
        self._check_run(request.query.get('run'))
        on_screen, asked = number_in(request, 'after'), time.monotonic()
        again = number_in(request, 'again')  # Even that one will do.
        if (camera := request.query.get('camera', '')) not in self._live.newest:
            raise InputError('there is no such camera: reload the page')
        # Looking now and then bounds the rate, and spares the mask's thread from waking us.
        for _ in range(round(HEARTBEAT_S / LIVE_PERIOD_S)):
            await asyncio.sleep(LIVE_PERIOD_S)
            if (frame := self._live.newest[camera]) and (again or frame.number != on_screen):
                break
        else:
            return web.Response(status=204)
        async with self._drawing.take():
            frame = self._live.newest[camera] or frame
            response = await _view_of(frame, request)
        self._live.keep(request.query.get('viewer', ''), on_screen, frame)
        # Counted from the request, so that the page can date it however long the reply takes.
        response.headers['X-Age'] = f'{1000 * (asked - frame.time):.0f}'
        return response

    async def _held_view(self, request: web.Request) -> web.Response:
        """Send a kept `frame`, or else the picture of a `label`, with the present labels' mask."""
        self._check_run(request.query.get('run'))
        number, label = number_in(request, 'frame'), number_in(request, 'label')
        async with self._drawing.take():
            if number:
                held = self._live.frame(number)
            else:
                picture = await self._in_worker(lambda session: session.picture(label))
                held = Frame(picture.bgr, origin=Origin(picture.camera))
            model = await self._in_worker(lambda session: session.model)
            newest = self._live.newest.get(held.origin.camera)
            held = dataclasses.replace(held, body=newest.frame.body if newest else held.body)
            result = await asyncio.to_thread(model.segment, held)
            frame = self._live.hold(request.query.get('viewer', ''), number, held, result)
            return await _view_of(frame, request)

    async def _map_view(self, request: web.Request) -> web.Response:
        self._map.newest()  # Which asks for a new one.
        await asyncio.sleep(PERIOD_S)
        if not (plan := self._map.newest()):
            return web.Response(status=204)
        async with self._drawing.take():
            return await jpeg(lambda: plan.draw(SIDE), quality=80)

    async def _play(self, request: web.Request) -> web.Response:
        verb = (await self._body_of(request)).get('do')
        if not (self._player and verb in VERBS):
            raise web.HTTPBadRequest(text='that cannot be done to these frames: reload the page')
        self._player.obey(verb)
        self._wake()
        return web.Response(status=204)

    async def _labels(self, request: web.Request) -> web.Response:
        async with self._gallery.take():
            labels = await self._in_worker(lambda session: session.labels())
        labels = self._listings.arrange(
            labels, request.query.get('show', ''), request.query.get('listing', '')
        )
        page = page_of(labels, number_in(request, 'page'), number_in(request, 'size'))
        return web.json_response({'run': self._run, **page})

    async def _picture(self, request: web.Request) -> web.Response:
        async with self._questions.take():
            picture = await self._stored_picture(request)
            response = await jpeg(lambda: brightened(picture).bgr, quality=88)
        response.headers['X-Window'] = f'{picture.x} {picture.y} {picture.width} {picture.height}'
        response.headers['X-Camera'] = picture.camera
        response.headers['X-Gain'] = f'{display_gain(picture):.1f}'
        return response

    async def _thumbnail(self, request: web.Request) -> web.Response:
        async with self._gallery.take():
            picture = await self._stored_picture(request)
            response = await jpeg(lambda: crop(brightened(picture), THUMBNAIL_SIZE), quality=85)
        response.headers['Cache-Control'] = 'private, max-age=86400, immutable'
        return response

    async def _stored_picture(self, request: web.Request) -> Picture:
        self._check_run(request.match_info['run'])
        id = int(request.match_info['id'])
        return await self._in_worker(lambda session: session.picture(id))

    async def _command(self, request: web.Request) -> web.Response:
        """Carry out a command once, however often a bad link makes the page repeat its `key`."""
        body = await self._body_of(request)
        key = str(body['key'])
        if key not in self._commands:
            self._commands[key] = self._in_worker(
                parse_command(body, self._live, self._kinds.words)
            )
            if len(self._commands) > REMEMBERED_COMMANDS:
                del self._commands[next(iter(self._commands))]
        outcome = await asyncio.shield(self._commands[key])
        return web.json_response(outcome | {'state': self._describe(str(body.get('author', '')))})

    async def _body_of(self, request: web.Request) -> dict[str, Any]:
        # Browsers let no other origin send this type unless we agree first, which we never do.
        if request.content_type != 'application/json':
            raise web.HTTPUnsupportedMediaType(text='a command must be sent as application/json')
        try:
            body = await request.json()
            _, run = body['key'], body['run']
        except (ValueError, LookupError, TypeError, RecursionError, ConnectionError):
            raise web.HTTPBadRequest(text='a command is a JSON object with key and run') from None
        self._check_run(run)
        return body

    def _check_run(self, run: Any) -> None:
        if run != self._run:
            raise InputError('terrain_al has restarted since that was shown, so it was not taken')

    def _in_worker(self, call: Callable[['Session'], T]) -> 'asyncio.Future[T]':
        return asyncio.wrap_future(self._worker.submit(call))


async def _view_of(frame: LiveFrame, request: web.Request) -> web.Response:
    response = await jpeg(lambda: frame.draw(request.query.get('view', 'mask')), quality=70)
    response.headers['X-Frame'] = str(frame.number)
    return response
