import contextlib
import socket
import threading

import pytest
from support.console import TOKEN, Client, until, world

from terrain_al import InputError, Session
from terrain_al.console.server import MAX_BODY, MAX_CONNECTIONS, Console
from terrain_al.console.settings import ConsoleSettings


def connect(served):
    return socket.create_connection((served.url.hostname, served.url.port), timeout=30)


def test_it_listens_on_loopback_only_unless_told_otherwise(served):
    assert served.address == f'http://127.0.0.1:{served.url.port}/{TOKEN}/'
    assert not ConsoleSettings().console


@pytest.mark.parametrize('wrong', ['', 'f' * 32, TOKEN[:-1], TOKEN + '0', '%C3%A9%00', '..'])
def test_every_request_needs_the_token(served, wrong):
    state = served.state()
    picture = f'{state["run"]}/{state["questions"][0]}'
    served.show(world()[0].bgr)
    paths = ['', 'main.js', 'icon.svg', 'state', 'labels', f'live?run={state["run"]}']
    for path in [*paths, f'picture/{picture}', f'thumbnail/{picture}']:
        assert served.request(path).status == 200
        assert served.request(f'/{wrong}/{path}').status == 403
    assert served.request(f'/{wrong}/command', '{}').status == 403
    assert served.request(f'/{wrong}').status == 403


def test_the_address_works_without_its_last_slash(served):
    assert served.request(f'/{TOKEN}').headers['Location'] == f'/{TOKEN}/'


def test_nothing_but_the_static_files_is_served(served):
    for path in ('../token.py', '..%2Ftoken.py', '%2Fetc%2Fpasswd', 'missing.js'):
        assert served.request(path).status == 404


def test_every_reply_forbids_foreign_code_referrers_and_framing_and_sets_no_cookie(served):
    for path in ('', 'state', 'missing', '/'):
        headers = served.request(path).headers
        assert "default-src 'none'" in headers['Content-Security-Policy']
        assert "frame-ancestors 'none'" in headers['Content-Security-Policy']
        assert 'unsafe' not in headers['Content-Security-Policy']
        assert headers['Referrer-Policy'] == 'no-referrer'
        assert 'Set-Cookie' not in headers
        assert 'Access-Control-Allow-Origin' not in headers


def test_a_large_request_is_refused(served):
    assert served.command('undo', padding='x' * MAX_BODY).status == 413


def test_bytes_that_are_not_http_are_refused_without_filling_the_log(served, caplog):
    for junk in (b'\x16\x03\x01 hello\r\n\r\n', b'GET /' + b'a' * 20_000 + b' HTTP/1.1\r\n\r\n'):
        with connect(served) as connection:
            connection.sendall(junk)
            assert b' 400 ' in connection.recv(100)
    assert caplog.text == ''


def test_idle_connections_cannot_use_up_the_nodes_files(served):
    with contextlib.ExitStack() as stack:
        first = stack.enter_context(connect(served))
        for _ in range(MAX_CONNECTIONS + 5):
            stack.enter_context(connect(served))
        assert served.request('state').status == 200
        assert served.request('state').status == 200
        with contextlib.suppress(ConnectionResetError):
            assert first.recv(1) == b''


def test_a_busy_port_or_an_empty_host_is_a_clear_error(served):
    busy = ConsoleSettings(console_port=served.url.port)
    with pytest.raises(
        InputError, match=rf'port {served.url.port}: address already in use; choose'
    ):
        Console(served.worker, busy, token=TOKEN).start()
    with pytest.raises(InputError, match="cannot listen on ''"):  # To bind(), it means everywhere.
        Console(served.worker, ConsoleSettings(console_host=''), token=TOKEN).start()


def test_a_client_that_never_reads_holds_up_neither_others_nor_the_stop(served, caplog):
    state = served.state()
    path = f'{served.url.path}picture/{state["run"]}/{state["questions"][0]}'
    with connect(served) as deaf:
        deaf.sendall(f'GET {path} HTTP/1.1\r\nHost: x\r\n\r\n'.encode() * 200)
        served.teach(2)
        assert sum(served.state()['counts'].values()) == 2
        served.console.stop()
    assert 'console' not in [thread.name for thread in threading.enumerate()]
    assert caplog.text == ''


def test_an_unforeseen_fault_is_named_to_the_operator_and_logged(served, monkeypatch, caplog):
    monkeypatch.setattr(Session, 'reverse', lambda *_, **__: 1 / 0)
    reply = served.command('undo')
    assert reply.status == 500
    assert 'ZeroDivisionError' in reply.text
    assert 'ZeroDivisionError' in caplog.text
    assert TOKEN not in caplog.text


def test_the_port_is_free_again_after_a_stop(served):
    served.state()
    served.console.stop()
    again = Console(served.worker, ConsoleSettings(console_port=served.url.port), token=TOKEN)
    try:
        assert again.start() == served.address
        served.teach(1)
        until(lambda: sum(Client(served.address).state()['counts'].values()) == 1)
    finally:
        again.stop()
    assert served.worker.snapshot.error == ''
