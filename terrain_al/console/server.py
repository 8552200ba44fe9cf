"""The console's web server: its thread, its socket, and the gate that every request passes."""

import asyncio
import contextlib
import hmac
import logging
import socket
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from aiohttp import web
from aiohttp.http_exceptions import HttpProcessingError

from terrain_al.console.api import Api
from terrain_al.console.live import Live, Optics, own_optics
from terrain_al.console.map import MapView
from terrain_al.console.player import Player
from terrain_al.console.qr import EVERY_NETWORK, address_for_a_phone, print_code
from terrain_al.console.replies import Handler, readable_errors
from terrain_al.console.settings import ConsoleSettings
from terrain_al.errors import InputError, StoreError
from terrain_al.frame import Frame, as_frame

if TYPE_CHECKING:
    from terrain_al.model.base import Segmentation
    from terrain_al.session.worker import Worker

MAX_BODY = 1024
MAX_CONNECTIONS = 128  # Far below the process's limit on open files, which DDS shares.

_HEADERS = {
    'Content-Security-Policy': (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    'Cross-Origin-Opener-Policy': 'same-origin',
    'Cross-Origin-Resource-Policy': 'same-origin',
    'Referrer-Policy': 'no-referrer',
    'X-Content-Type-Options': 'nosniff',
}

_log = logging.getLogger(__name__)
# Anyone who reaches the port can send bytes that are not HTTP; that must not fill the robot's log.
_log.addFilter(lambda r: not (r.exc_info and isinstance(r.exc_info[1], HttpProcessingError)))


class Console:
    """Serves the operator's page for a worker's session, from a thread of its own.

    The token is the first part of every path, so the page's relative links carry it. There is no
    cookie, which browsers would share between ports and send on behalf of other sites.
    """

    def __init__(
        self,
        worker: 'Worker',
        settings: ConsoleSettings,
        *,
        token: str,
        cameras: Sequence[str] = ('',),
        player: Player | None = None,
    ) -> None:
        self._worker = worker
        self._settings = settings
        self._token = token
        self._live, self.map, self._player = Live(cameras), MapView(), player
        self._running: tuple[threading.Thread, asyncio.AbstractEventLoop] | None = None

    def start(self) -> str:
        """Listen, and return the address to open. Raises InputError if the port cannot be had.

        If a phone could reach it, this also prints the address as a QR code.
        """
        listener = _listen(self._settings.console_host, self._settings.console_port)
        host, port = listener.getsockname()[:2]
        loop = asyncio.new_event_loop()
        api = Api(self._worker, self._live, self.map, self._player, loop)
        thread = threading.Thread(
            target=self._serve, args=(loop, listener, api), name='console', daemon=True
        )
        started = threading.Event()
        self._stopping = asyncio.Event()
        loop.call_soon(started.set)
        thread.start()
        started.wait()
        self._running = thread, loop
        if reachable := address_for_a_phone(host):
            print_code(self._address(reachable, port))
        return self._address(socket.gethostname() if host in EVERY_NETWORK else host, port)

    def stop(self) -> None:
        """Drop every connection and free the port."""
        if self._running:
            (thread, loop), self._running = self._running, None
            loop.call_soon_threadsafe(self._stopping.set)
            thread.join()

    def show(
        self, frame: Frame | np.ndarray, segmentation: 'Segmentation', optics: Optics = own_optics
    ) -> None:
        """Make this the live frame. It only keeps the references: do not write to them later."""
        self._live.show(as_frame(frame), segmentation, optics)

    def _address(self, host: str, port: int) -> str:
        return f'http://{f"[{host}]" if ":" in host else host}:{port}/{self._token}/'

    def _serve(self, loop: asyncio.AbstractEventLoop, listener: socket.socket, api: Api) -> None:
        with contextlib.closing(loop):
            loop.run_until_complete(self._serve_until_stopped(listener, api))
            loop.run_until_complete(loop.shutdown_default_executor())

    async def _serve_until_stopped(self, listener: socket.socket, api: Api) -> None:
        app = web.Application(middlewares=[readable_errors, self._gate], client_max_size=MAX_BODY)
        app.add_routes(api.routes())
        app.on_response_prepare.append(_add_headers)
        # An access log would hold the token.
        runner = web.AppRunner(app, access_log=None, logger=_log)
        await runner.setup()
        http = runner.server
        assert http is not None

        def accept() -> asyncio.Protocol:
            for oldest in http.connections[:-MAX_CONNECTIONS]:
                _drop(oldest)
            return http()

        server = await asyncio.get_running_loop().create_server(accept, sock=listener)
        await self._stopping.wait()
        server.close()
        for connection in http.connections:
            _drop(connection)
        handlers = asyncio.all_tasks() - {asyncio.current_task()}
        for handler in handlers:
            handler.cancel()
        await asyncio.gather(*handlers, return_exceptions=True)
        api.close()
        await runner.cleanup()

    @web.middleware
    async def _gate(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        given = request.rel_url.raw_path[1:].partition('/')[0]
        if not hmac.compare_digest(ascii(given), ascii(self._token)):
            raise web.HTTPForbidden(
                text='Wrong or missing token: open the whole address that terrain_al logged.'
            )
        try:
            return await handler(request)
        except InputError as error:
            raise web.HTTPConflict(text=str(error)) from None
        except StoreError as error:
            raise web.HTTPInsufficientStorage(text=str(error)) from None
        except web.HTTPException:
            raise
        except Exception as error:
            _log.exception('the console could not serve a request')
            raise web.HTTPInternalServerError(text=f'that failed: {error!r}; see the log') from None


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    response.headers.setdefault('Cache-Control', 'no-store')


def _drop(connection: web.RequestHandler) -> None:
    # Closing would wait for a dead client to take what is still unsent.
    if connection.transport:
        connection.transport.abort()


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, 'strerror', error)).partition(' (while')[0].lower()
        raise InputError(
            f'the console cannot listen on {host!r}, port {port}: {cause}; '
            'choose another host or port (port 0 takes any free one)'
        ) from None
