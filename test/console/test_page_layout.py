"""The page on small screens and with large text, in real Chromium."""

import pytest
from support.browser import PHONE
from support.console import TOKEN, world

from terrain_al.model.base import Segmentation

# Returns each line of text that is cut by the screen or by its box, or has something over it.
SPOILT_TEXT = """width => {
  const spoilt = [], range = document.createRange();
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode()); ) {
    const own = text.parentElement;
    if (!text.data.trim() || own.closest('h1, select')) continue;
    if (!own.checkVisibility({ visibilityProperty: true })) continue;
    own.scrollIntoView({ block: 'center' });
    range.selectNode(text);
    const box = own.closest('button, p, li, .heading, .stage');
    for (const { left, right, top, bottom } of range.getClientRects()) {
      const inset = (bottom - top) / 4;
      const corners = [[left + 1, top + inset], [right - 1, bottom - inset]];
      const seen = corners.every(corner => box.contains(document.elementFromPoint(...corner)));
      if (right - left > 2 && (!seen || right > width)) spoilt.push(text.data);
    }
  }
  return spoilt;
}"""
LONG_FAULT = 'the frame is grey but the labels are in colour: set the camera to colour'


def phone(width, height):
    return PHONE | {'viewport': {'width': width, 'height': height}}


@pytest.mark.parametrize(
    ('width', 'height', 'text'),
    [
        (280, 650, 16),
        (320, 480, 16),
        (568, 320, 16),
        (760, 340, 16),
        (760, 340, 24),
        (360, 640, 32),
        (1280, 720, 16),
        (1280, 720, 22),
    ],
)
def test_no_text_is_cut_or_covered_in_any_panel(served, visit, monkeypatch, width, height, text):
    monkeypatch.setattr('terrain_al.console.live.STALE_S', 600)
    tab = visit(served.address, phone(width, height), text)
    assert tab.page.evaluate('getComputedStyle(document.body).fontSize') == f'{text}px'

    def spoilt():
        return tab.page.evaluate(SPOILT_TEXT, width)

    tab.answer('obstacle')
    tab.question()
    tab.watch(served, world()[0].bgr)
    served.console.show(world()[0].bgr, Segmentation(world()[0].truth, fault=LONG_FAULT))
    tab.press('Freeze')
    tab.says('no model to freeze', '#message')
    tab.says('set the camera', '#advice')
    assert spoilt() == []
    tab.draw((0.5, 0.5))
    assert spoilt() == []
    for name in ('Question', 'Labels') if tab.page.locator('nav').is_visible() else ():
        tab.press(name, 'nav')
        assert spoilt() == []
    tab.press('Label 1')
    tab.says('Label 1 is', 'dialog[open]')
    assert spoilt() == []


@pytest.mark.parametrize(('width', 'height'), [(320, 560), (390, 760), (760, 340)])
def test_on_a_phone_every_control_is_named_large_and_on_the_screen(served, visit, width, height):
    tab = visit(served.address, phone(width, height))
    tab.question()
    for panel in ('Question', 'Live', 'Labels'):
        tab.press(panel, 'nav')
        for control in tab.page.locator('button:visible, select:visible').all():
            box = control.bounding_box()
            assert control.get_attribute('aria-label') or control.inner_text()
            assert min(box['width'], box['height']) >= 44
            assert box['x'] + box['width'] <= width
            assert box['y'] + box['height'] <= height


def test_on_a_short_phone_the_zoom_is_large_and_a_tap_enlarges_it(served, visit):
    tab = visit(served.address, phone(320, 480))
    tab.question()
    zoom = tab.button('zoomed', '#question')
    before = zoom.bounding_box()['width']
    zoom.tap()
    assert before >= 320 / 3 and zoom.bounding_box()['width'] >= 1.25 * before
    zoom.tap()
    assert zoom.bounding_box()['width'] == before


def test_the_wrong_token_page_is_laid_out_for_the_phone(served, visit):
    tab = visit(served.address.replace(TOKEN, 'wrong'), PHONE)
    tab.says('Wrong or missing token')
    assert tab.page.evaluate('[innerWidth, visualViewport.scale]') == [390, 1]
