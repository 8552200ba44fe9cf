"""Real Chromium and Firefox, and an operator who goes only by what the page shows."""

import contextlib
import functools
import os
import re
import shutil

import numpy as np
import pytest
from support.console import TIMEOUT, until

from terrain_al import Frame
from terrain_al.console.live import LiveFrame
from terrain_al.experiments.operator import answer_from
from terrain_al.images.windows import Box

DESKTOP = {'viewport': {'width': 1280, 'height': 800}}
PHONE = {'viewport': {'width': 390, 'height': 760}, 'has_touch': True, 'is_mobile': True}

PROGRAMS = {'chromium': 'chromium', 'firefox': 'firefox-esr'}  # As Debian names them.
in_both_browsers = pytest.mark.parametrize('engine', PROGRAMS)

_FLAGS = [
    '--disable-gpu',
    '--disable-quic',
    '--no-first-run',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
]
_PREFERENCES = {'network.dns.disabled': True}  # So that Firefox calls none of its services.
_PIXELS = """canvas => {
  const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  const sample = [];
  for (let y = 0; y < canvas.height; y += 16)
    for (let x = 0; x < canvas.width; x += 16) sample.push(data[4 * (y * canvas.width + x) + 1]);
  return sample;
}"""


@contextlib.contextmanager
def open_browsers():
    """Yield a function that starts a browser by name, once."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=1000 * TIMEOUT)
    with sync_playwright() as playwright:

        @functools.cache
        def start(engine='chromium', text=16):
            path = shutil.which(PROGRAMS[engine])
            if engine == 'firefox':  # This channel drives an ordinary Firefox, by WebDriver BiDi.
                return playwright.firefox.launch(
                    channel='moz-firefox', executable_path=path, firefox_user_prefs=_PREFERENCES
                )
            flags = [*_FLAGS, f'--blink-settings=defaultFontSize={text}']
            return playwright.chromium.launch(executable_path=path, args=flags)

        yield start


@pytest.fixture(scope='module')
def browsers():
    if not os.environ.get('CI'):  # In CI an absence is a failure.
        pytest.importorskip('playwright', reason='the browser tests need the extra `test`')
    with open_browsers() as start:
        yield start


@pytest.fixture
def engine():
    return 'chromium'


@pytest.fixture
def visit(browsers, engine):
    """Open the console in a new window. A script error or a breach of the CSP fails the test."""
    if not shutil.which(PROGRAMS[engine]):
        assert not os.environ.get('CI'), f'CI must install {PROGRAMS[engine]}'
        pytest.skip(f'this test needs {PROGRAMS[engine]} on the PATH')
    tabs = []

    def open_tab(address, device=DESKTOP, text=16):
        if engine == 'firefox':  # It is driven with a mouse, at any size.
            device = {'viewport': device['viewport']}
        tabs.append(Tab(browsers(engine, text), address, device))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.page.context.close()
    assert [fault for tab in tabs for fault in tab.faults] == []


class Tab:
    def __init__(self, browser, address, device):
        self.page = browser.new_context(**device).new_page()
        self.page.set_default_timeout(1000 * TIMEOUT)
        self.touch = device.get('has_touch', False)
        self.faults = []
        self.page.on('pageerror', lambda error: self.faults.append(str(error)))
        self.page.on('console', self._on_console)
        self.page.goto(address)

    @contextlib.contextmanager
    def silent(self, pattern):
        """Leave the requests that match unanswered for a while."""
        held, over = [], False
        self.page.route(pattern, lambda route: route.continue_() if over else held.append(route))
        yield
        over = True
        # Playwright would finish a forgotten route in whichever thread next collects garbage.
        for route in held:
            route.abort()

    def button(self, name, within='body'):
        return self.page.locator(within).get_by_role('button', name=name)

    def press(self, name, within='body'):
        button = self.button(name, within)
        button.tap() if self.touch else button.click()

    def text(self, within):
        return self.page.locator(within).inner_text()

    def says(self, text, within='body'):
        from playwright.sync_api import expect

        expect(self.page.locator(within)).to_contain_text(text, use_inner_text=True)

    def question(self):
        """Wait until a question can be answered, and return its id."""
        until(self.page.locator('#question-answers [value=ground][aria-disabled=false]').count)
        return int(self.page.locator('#question').get_attribute('data-id'))

    def judge(self, frames):
        """Find the frame on the screen among `frames`, and say what lies inside the drawn box."""
        canvas = self.page.locator('#question .frame canvas')
        seen = self.pixels('#question .frame')  # It may have been brightened.
        frame = max(frames, key=lambda f: np.corrcoef(f.bgr[::16, ::16, 1].ravel(), seen)[0, 1])
        whole, box = (
            canvas.bounding_box(),
            self.page.locator('#question .frame .box').bounding_box(),
        )
        scale = frame.bgr.shape[1] / whole['width']
        window = box['x'] - whole['x'], box['y'] - whole['y'], box['width'], box['height']
        return answer_from(frame.truth, Box(*(round(scale * value) for value in window)))

    def answer(self, word):
        """Answer by touch or by key, and wait for the acknowledgement."""
        id_, number = self.question(), re.search(r'\d+', self.text('#question-number'))[0]
        if self.touch:
            self.button(word, '#question').tap()
        else:
            self.page.keyboard.press(word[0])
        self.says(f'Saved label {number} as {word}', '#message')
        return id_

    def pixels(self, within='#live-picture'):
        """Return a sample of a picture's green, a value for every 16 pixels each way."""
        return np.array(self.page.locator(f'{within} canvas').evaluate(_PIXELS), np.uint8)

    def shows(self, served, bgr, view='mask'):
        """Wait until the live view is that frame, with the mask of the present labels."""
        result = served.call(lambda session: session.segment(bgr))
        wanted = LiveFrame(0, 0, Frame(bgr), result).draw(view)[::16, ::16, 1].ravel()
        until(lambda: np.mean(abs(self.pixels() - wanted.astype(int)) > 20) < 0.03)

    def watch(self, served, bgr):
        """Give the console a frame, and wait until the live view has one."""
        if self.page.locator('nav').is_visible():
            self.press('Live', 'nav')
        served.show(bgr)
        until(lambda: self.text('#live-note') != 'No picture yet')

    def draw(self, *points):
        """Mark the live view for a correction."""
        self.mark(*points)
        self.says('What is marked?', '#live-note')

    def mark(self, *points):
        """Tap the live view, or draw on it, at fractions of its size."""
        self.page.locator('#live-picture').scroll_into_view_if_needed()
        box = self.page.locator('#live-picture').bounding_box()
        first, *rest = [
            (box['x'] + x * box['width'], box['y'] + y * box['height']) for x, y in points
        ]
        if self.touch:
            send = self.page.context.new_cdp_session(self.page).send
            for kind, (x, y) in [('touchStart', first), *(('touchMove', to) for to in rest)]:
                send('Input.dispatchTouchEvent', {'type': kind, 'touchPoints': [{'x': x, 'y': y}]})
            send('Input.dispatchTouchEvent', {'type': 'touchEnd', 'touchPoints': []})
        else:
            self.page.mouse.move(*first)
            self.page.mouse.down()
            for to in rest:
                self.page.mouse.move(*to)
            self.page.mouse.up()

    def _on_console(self, message):
        if 'Content Security Policy' in message.text:
            self.faults.append(message.text)
