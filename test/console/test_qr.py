import contextlib
import re

import cv2
import numpy as np
import pytest
from support.console import TOKEN, Served

from terrain_al import Session
from terrain_al.console import qr, server

LIT = {'█': (1, 1), '▀': (1, 0), '▄': (0, 1)}  # The halves of a character, top and bottom.


def scanned(printed):
    rows = re.findall(r'\x1b\[97;40m(.*)\x1b\[0m', printed)
    halves = np.uint8([[LIT.get(character, (0, 0)) for character in row] for row in rows])
    modules = 255 * halves.transpose(0, 2, 1).reshape(2 * len(rows), -1)
    picture = np.kron(modules, np.ones((8, 8), np.uint8))
    # OpenCV's search for the corners fails on one sound code in 25. The margin is 4 modules.
    low, high = 32, picture.shape[1] - 33
    corners = np.float32([[[low, low], [high, low], [high, high], [low, high]]])
    return cv2.QRCodeDetector().decode(picture, corners)[0]


def test_a_console_that_a_phone_can_reach_prints_a_code_of_its_address(monkeypatch, capsys):
    monkeypatch.setattr(server, 'address_for_a_phone', lambda _: '192.0.2.7')
    with contextlib.closing(Served(Session(), [])) as served:
        assert scanned(capsys.readouterr().err) == f'http://192.0.2.7:{served.url.port}/{TOKEN}/'


def test_a_console_on_loopback_prints_none(capsys):
    with contextlib.closing(Served(Session(), [])):
        assert capsys.readouterr() == ('', '')


@pytest.mark.parametrize(
    ('host', 'names', 'expected'),
    [
        ('::1', [], None),
        ('192.0.2.9', ['wlan0'], '192.0.2.9'),
        ('0.0.0.0', ['lo'], None),
        ('0.0.0.0', ['lo', 'eth0'], '192.0.2.1'),
        ('0.0.0.0', ['lo', 'eth0', 'wlan0'], '192.0.2.2'),
    ],
)
def test_the_code_names_the_wifi_when_there_is_a_choice(monkeypatch, host, names, expected):
    known = {'lo': '127.0.0.1', 'eth0': '192.0.2.1', 'wlan0': '192.0.2.2'}
    monkeypatch.setattr(qr, '_own_addresses', lambda: {name: known[name] for name in names})
    assert qr.address_for_a_phone(host) == expected


def test_the_computers_own_addresses_are_read():
    assert qr._own_addresses()['lo'] == '127.0.0.1'
