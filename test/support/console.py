"""A console on the rendered world, served from this process, and a plain HTTP client for it."""

import contextlib
import functools
import http.client
import json
import time
import urllib.parse
import uuid
from typing import NamedTuple

import pytest

from terrain_al import Session
from terrain_al.console.server import Console
from terrain_al.console.settings import ConsoleSettings
from terrain_al.experiments.operator import answer_from
from terrain_al.logs.world import WorldLog
from terrain_al.session.worker import Worker

TOKEN = '0123456789abcdef' * 2
TIMEOUT = 60  # Seconds. Only a failing test waits this long.


@functools.cache
def world():
    """Every third frame of a drive."""
    return list(WorldLog(frames=30))[::3]


def until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not (result := condition()):
        assert time.monotonic() < deadline, 'timed out'
        time.sleep(0.01)
    return result


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.body)


class Client:
    def __init__(self, address):
        self.address = address
        self.url = urllib.parse.urlsplit(address)

    def request(self, path, body=None, headers=None, method=None):
        """Request a path below the token, or from the root if it starts with a slash."""
        connection = http.client.HTTPConnection(self.url.netloc, timeout=TIMEOUT)
        with contextlib.closing(connection):
            target = path if path.startswith('/') else self.url.path + path
            connection.request(method or ('POST' if body else 'GET'), target, body, headers or {})
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())

    def state(self):
        return self.request('state').json

    def command(self, do, **fields):
        body = {'key': uuid.uuid4().hex, 'run': self.state()['run'], 'do': do, **fields}
        return self.request('command', json.dumps(body), {'Content-Type': 'application/json'})

    def live(self, viewer='one', after=0, view='mask'):
        query = {'run': self.state()['run'], 'viewer': viewer, 'after': after, 'view': view}
        return self.request(f'live?{urllib.parse.urlencode(query)}')


class Served(Client):
    """A running console, with its worker at hand to set a scene or check an outcome."""

    def __init__(self, session, frames, token=TOKEN, port=0):
        self.worker = Worker(session)
        for frame in frames:
            session.observe(frame.bgr, frame.truth)
        self.worker.start()
        self.call(Session.queries)
        self.console = Console(self.worker, ConsoleSettings(console_port=port), token=token)
        super().__init__(self.console.start())

    def call(self, function):
        return self.worker.submit(function).result(TIMEOUT)

    def answers(self):
        return {label.id: label.answer for label in self.call(Session.labels)}

    def teach(self, count):
        def answer(session):
            query = session.queries()[0]
            session.answer(query.id, answer_from(query.tag, query))

        for _ in range(count):
            self.call(answer)
        self.call(Session.queries)

    def make_ready(self):
        """Give it a model, with no question answered. Return the labels."""
        for y, word in (9, 'obstacle'), (450, 'ground'):
            self.call(lambda session, y=y, word=word: session.teach(world()[0].bgr, 300, y, word))
        self.call(Session.queries)
        return self.answers()

    def show(self, bgr):
        self.console.show(bgr, self.worker.snapshot.model.segment(bgr))

    def restart(self):
        """Open the session file again, behind the same address."""
        path = self.call(lambda session: session.path)
        self.close()
        self.__init__(Session(path), world()[4:7], port=self.url.port)

    def close(self):
        self.console.stop()
        self.worker.stop()


@pytest.fixture
def served(tmp_path):
    with contextlib.closing(Served(Session(tmp_path / 'session.db'), world()[:4])) as running:
        yield running
