"""Undo and redo, in a real browser."""

import pytest
from support.browser import PHONE, in_both_browsers
from support.console import until, world

# Presses the key in the same task that brings the question back.
UNDO_AND_MEAN = """key => {
  const press = key => dispatchEvent(new KeyboardEvent('keydown', { key }));
  new MutationObserver((_, observer) => { observer.disconnect(); press(key); })
    .observe(document.getElementById('question'), { attributeFilter: ['data-id'] });
  press('z');
}"""


@in_both_browsers
def test_the_undone_question_is_back_and_takes_the_key_that_was_meant(served, visit):
    tab = visit(served.address)
    slip = tab.answer('ground')
    assert tab.question() != slip
    tab.page.evaluate(UNDO_AND_MEAN, 'o')
    tab.says('Saved label 1 as obstacle', '#message')
    assert served.answers() == {slip: 'obstacle'}


def test_an_undo_pressed_while_the_answer_is_on_its_way_takes_back_that_answer(served, visit):
    tab, held_up = visit(served.address), []
    first, slip = tab.answer('unknown'), tab.question()
    tab.page.route('**/command', lambda route: held_up.append(route), times=1)
    tab.page.keyboard.press('g')
    tab.says('Sending', '#message')
    tab.page.keyboard.press('z')
    held_up[0].continue_()
    tab.says('Undone', '#message')
    assert (tab.question(), served.answers()) == (slip, {first: 'unknown'})


@pytest.mark.parametrize('reload', [False, True])
def test_undo_shows_the_question_after_a_restart_and_from_another_panel(served, visit, reload):
    tab = visit(served.address, PHONE)
    slip = tab.answer('ground')
    tab.question()
    served.restart()
    tab.says('has restarted', '#question')
    if reload:
        tab.page.reload()
    tab.press('Labels', 'nav')
    tab.press('Undo')
    tab.says('Undone', '#message')
    assert tab.answer('obstacle') == slip
    assert served.answers() == {slip: 'obstacle'}


@in_both_browsers
def test_two_people_each_undo_and_redo_their_own(served, visit):
    ann = visit(served.address)
    hers = ann.answer('ground')
    bob = visit(served.address)
    bob.question()
    assert bob.button('Undo').is_disabled()
    his = bob.answer('obstacle')
    ann.press('Undo')
    ann.says('Undone', '#message')
    assert (ann.question(), served.answers()) == (hers, {his: 'obstacle'})
    assert ann.button('Undo').is_disabled() and bob.button('Redo').is_disabled()
    ann.press('Redo')
    ann.says('Redone', '#message')
    assert served.answers() == {hers: 'ground', his: 'obstacle'}
    assert ann.question() not in (hers, his)


def test_undoing_an_edit_or_a_deletion_opens_that_label(served, visit):
    tab = visit(served.address, PHONE)
    id_ = tab.answer('ground')
    tab.press('Labels', 'nav')
    tab.press('Label 1: ground')
    tab.press('Obstacle', 'dialog')
    tab.press('Label 1: obstacle')
    tab.press('Delete')
    tab.says('Deleted label 1', '#message')
    assert served.answers() == {}
    for word in 'obstacle', 'ground':
        tab.press('Undo')
        tab.says(f'Label 1 is {word}', 'dialog[open]')
        assert served.answers() == {id_: word}


def test_undoing_a_stroke_shows_its_frame_after_a_restart_ready_to_be_marked_again(served, visit):
    labels, bgr = served.make_ready(), world()[2].bgr
    tab = visit(served.address, PHONE)
    tab.watch(served, bgr)
    tab.draw((0.2, 0.8), (0.8, 0.8))
    tab.press('Obstacle', '#live')
    tab.says('Saved 4 labels', '#message')
    stored = served.call(lambda session: session.picture(session.labels()[-1].id).bgr)
    served.restart()
    tab.page.reload()
    tab.press('Undo')
    tab.shows(served, stored)
    until(lambda: tab.page.locator('#live-boxes .box:visible').count() == 4)
    assert served.answers() == labels
    tab.draw((0.5, 0.8))
    tab.press('Ground', '#live')
    tab.says('Saved label 3 as ground', '#message')
