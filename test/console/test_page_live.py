"""The live view and corrections, in a real browser."""

import cv2
import pytest
from support.browser import DESKTOP, PHONE, in_both_browsers
from support.console import until, world

from terrain_al.classes import GROUND, OBSTACLE
from terrain_al.console import live

SEEN, LATER = world()[5].bgr, world()[9].bgr
AN_HOUR_PASSES_IN_THE_NEXT_LIVE_PICTURE = """() => {
  const { blob } = Response.prototype, { now } = Date;
  Response.prototype.blob = function () {
    if (this.headers.has('X-Frame')) Date.now = () => now() + 3600e3;
    return blob.call(this);
  };
}"""


@pytest.fixture
def tab(served, visit):
    """A desktop's page that holds a frame, with a spot marked."""
    served.make_ready()
    opened = visit(served.address)
    opened.question()
    opened.watch(served, SEEN)
    opened.draw((0.5, 0.8))
    return opened


@in_both_browsers
def test_a_tap_holds_the_live_frame_and_corrects_that_spot_on_it(served, visit):
    tab = visit(served.address, PHONE)
    tab.watch(served, SEEN)
    tab.draw((0.25, 0.75))
    for frame in world()[6:]:
        served.show(frame.bgr)
        served.live('another operator')
    tab.press('Obstacle', '#live')
    [(id_, answer)] = until(served.answers).items()
    picture = served.call(lambda session: session.picture(id_))
    assert answer == 'obstacle'
    assert cv2.absdiff(picture.bgr, SEEN).mean() < 4
    assert picture.x < 160 < picture.x + picture.width
    assert picture.y < 360 < picture.y + picture.height


@in_both_browsers
@pytest.mark.parametrize('device', [DESKTOP, PHONE], ids=['desk', 'phone'])
def test_strokes_teach_a_held_frame_which_shows_each_new_mask_until_resumed(served, visit, device):
    tab = visit(served.address, device)
    tab.watch(served, SEEN)
    for word, y in ('Obstacle', 0.1), ('Ground', 0.9):
        tab.draw(*((x / 100, y) for x in range(10, 91, 1 if device is DESKTOP else 20)))
        served.show(LATER)
        tab.press(word, '#live')
        tab.says(f'Saved 4 labels as {word.lower()}', '#message')
    mask = served.call(lambda session: session.segment(SEEN)).mask
    assert (mask[48, 320], mask[432, 320]) == (OBSTACLE, GROUND)
    tab.shows(served, SEEN)
    tab.press('Undo')
    tab.says('Undone: removed 4 labels', '#message')
    assert set(served.answers().values()) == {'obstacle'}
    tab.shows(served, SEEN)
    tab.press('Resume')
    tab.shows(served, LATER)


@in_both_browsers
def test_keys_alone_draw_on_the_live_view_without_answering_the_question(served, visit):
    tab = visit(served.address)
    question = tab.question()
    tab.watch(served, SEEN)
    for key in 'ArrowDown', 'Shift+ArrowLeft', 'Shift+ArrowLeft':
        tab.page.locator('#live-picture').press(key)
    tab.page.locator('#live-answers [value=ground][aria-disabled=false]').wait_for()
    tab.page.keyboard.press('g')
    tab.says('Saved 2 labels', '#message')
    tab.page.keyboard.press('Escape')
    assert tab.question() == question and question not in served.answers()


def test_switching_to_unsure_keeps_the_frame_and_its_mark(served, tab):
    served.show(LATER)
    tab.press('Unsure')
    tab.shows(served, SEEN, 'doubt')
    tab.page.locator('#live-answers [value=obstacle][aria-disabled=false]').wait_for()
    tab.page.keyboard.press('o')
    tab.says('Saved label 3', '#message')
    assert {label.source for label in served.call(lambda s: s.labels())} == {'pointed'}


@pytest.mark.parametrize('event', ['freeze', 'restart'])
def test_a_held_frame_that_can_take_no_label_is_let_go(served, tab, event):
    tab.press('Freeze') if event == 'freeze' else served.restart()
    served.show(LATER)
    tab.shows(served, LATER)
    assert not tab.button('Resume').is_visible()


def test_a_picture_that_took_an_hour_is_stale_and_the_next_follows(served, visit, monkeypatch):
    monkeypatch.setattr(live, 'STALE_S', 600)
    served.make_ready()
    tab = visit(served.address)
    tab.page.evaluate(AN_HOUR_PASSES_IN_THE_NEXT_LIVE_PICTURE)
    tab.watch(served, SEEN)
    assert tab.text('#live-note') == 'Stale picture'
    tab.shows(served, SEEN)
    until(lambda: served.show(LATER) or tab.text('#live-note') == '')
    tab.shows(served, LATER)


def test_the_live_view_comes_back_with_the_link_though_a_picture_never_ends(served, visit):
    served.make_ready()
    tab, caught = visit(served.address), []
    tab.watch(served, SEEN)
    tab.page.route('**/live?*', lambda route: caught.append(route), times=1)
    until(lambda: tab.text('#link') and caught)
    tab.page.context.set_offline(True)
    tab.says('Link lost', '#link')
    assert tab.text('#live-note') == 'Stale picture'
    tab.page.context.set_offline(False)
    served.show(LATER)
    tab.shows(served, LATER)
    caught[0].abort()
