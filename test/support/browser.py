"""Real Chromium, and an operator who goes only by what the page shows."""

import contextlib
import os
import shutil

import cv2
import numpy as np
import pytest
from support.console import TIMEOUT, until

from terrain_al.experiments.operator import answer_from
from terrain_al.images.windows import Box

DESKTOP = {'viewport': {'width': 1280, 'height': 800}}
PHONE = {'viewport': {'width': 390, 'height': 760}, 'has_touch': True, 'is_mobile': True}

_FLAGS = [
    '--disable-gpu',
    '--disable-quic',
    '--no-first-run',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
]
_PIXELS = """canvas => {
  const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  const sample = [];
  for (let y = 0; y < canvas.height; y += 16)
    for (let x = 0; x < canvas.width; x += 16) sample.push(data[4 * (y * canvas.width + x) + 1]);
  return sample;
}"""


@contextlib.contextmanager
def open_browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=1000 * TIMEOUT)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which('chromium'), args=_FLAGS)


@pytest.fixture(scope='module')
def browser():
    if not os.environ.get('CI'):  # In CI their absence is a failure.
        pytest.importorskip('playwright', reason='the browser tests need: pip install playwright')
        if not shutil.which('chromium'):
            pytest.skip('the browser tests need chromium on the PATH')
    assert shutil.which('chromium'), 'CI must install chromium'
    with open_browser() as opened:
        yield opened


@pytest.fixture
def visit(browser):
    """Open the console in a new window. A script error or a breach of the CSP fails the test."""
    tabs = []

    def open_tab(address, device=DESKTOP):
        tabs.append(Tab(browser, address, device))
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

    def button(self, name, within='body'):
        return self.page.locator(within).get_by_role('button', name=name)

    def press(self, name, within='body'):
        button = self.button(name, within)
        button.tap() if self.touch else button.click()

    def says(self, text, within='body'):
        from playwright.sync_api import expect

        expect(self.page.locator(within)).to_contain_text(text, use_inner_text=True)

    def question(self):
        """Wait until a question can be answered, and return its id."""
        until(self.page.locator('#question-answers [value=ground][aria-disabled=false]').count)
        return int(self.page.locator('#question-id').inner_text().split()[-1])

    def judge(self, frames):
        """Find the frame on the screen among `frames`, and say what lies inside the drawn box."""
        canvas = self.page.locator('#question .frame canvas')
        seen = np.array(canvas.evaluate(_PIXELS), np.uint8)
        frame = min(frames, key=lambda f: cv2.norm(f.bgr[::16, ::16, 1].ravel(), seen))
        whole, box = (
            canvas.bounding_box(),
            self.page.locator('#question .frame .box').bounding_box(),
        )
        scale = frame.bgr.shape[1] / whole['width']
        window = box['x'] - whole['x'], box['y'] - whole['y'], box['width'], box['height']
        return answer_from(frame.truth, Box(*(round(scale * value) for value in window)))

    def answer(self, word):
        """Answer by touch or by key, and wait for the acknowledgement."""
        id_ = self.question()
        if self.touch:
            self.button(word, '#question').tap()
        else:
            self.page.keyboard.press(word[0])
        self.says(f'Saved label {id_} as {word}', '#message')
        return id_

    def _on_console(self, message):
        if 'Content Security Policy' in message.text:
            self.faults.append(message.text)
