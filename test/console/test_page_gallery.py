"""The gallery and its editor, in a real browser."""

import pytest
from support.browser import PHONE
from support.console import until, world

from terrain_al import Robot, Shaper
from terrain_al.experiments.operator import show
from terrain_al.logs.world import RoughLog


def listed(tab):
    """Return the numbers on the tiles."""
    return [int(text.split()[0]) for text in tab.page.locator('.tile span').all_text_contents()]


@pytest.fixture
def tab(served, visit):
    """A phone's page at a gallery of 16 true answers."""
    served.teach(16)
    opened = visit(served.address, PHONE)
    opened.press('Labels', 'nav')
    until(lambda: listed(opened))
    return opened


def test_the_labels_are_numbered_and_the_newest_comes_first(tab):
    assert listed(tab) == list(range(16, 0, -1))


def test_a_slip_is_doubted_with_few_others_and_mending_it_moves_no_tile(served, tab):
    served.call(lambda session: session.teach(world()[0].bgr, 320, 460, 'obstacle'))
    tab.button('Label 17: obstacle, doubted').wait_for()
    assert tab.button('doubted').count() <= 3
    tab.page.get_by_label('Labels to show').select_option('Doubted first')
    labels = served.call(lambda session: session.labels())
    order = [each.number for each in sorted(labels, key=lambda e: (e.doubt, e.number))][::-1]
    until(lambda: listed(tab) == order)
    assert 17 in order[:3]
    tab.press('Label 17')
    tab.press('Ground', 'dialog')
    tab.button('Label 17: ground').wait_for()
    assert listed(tab) == order


def test_back_closes_the_editor_then_the_panel_and_only_then_leaves(served, tab):
    tab.press('Label 16')
    tab.says('Label 16 is', 'dialog[open]')
    for next_up in tab.button('Label 16'), tab.button('Ground', '#question'):
        tab.page.evaluate('history.back()')
        next_up.wait_for()
        assert tab.page.url == served.address
    tab.page.evaluate('setTimeout(() => history.back(), 100)')
    tab.page.wait_for_url('about:blank')


def test_the_editor_says_why_its_buttons_are_dead_and_a_restart_closes_it(served, tab):
    tab.press('Label 16')
    tab.says('Label 16 is', 'dialog[open]')
    tab.press('Freeze')
    tab.says('Unfreeze to change it', 'dialog')
    served.restart()
    tab.button('Label 16').wait_for()
    assert not tab.page.locator('dialog').is_visible()


def test_the_robots_labels_are_marked_as_its_own_and_can_be_dropped_together(served, tab):
    assert not tab.page.locator('option[value=robot]').count()

    def drive(session):
        session.self_teaching = Robot()
        show(session, map(Shaper().shape, RoughLog(frames=3)))

    served.call(drive)
    tab.page.get_by_label('Labels to show').select_option("The robot's only")
    until(lambda: tab.page.locator('.tile span').all_text_contents()[0].startswith('Robot: '))
    assert tab.page.locator('.tile').count() == 3
    tab.press('Drop all 3')
    until(lambda: len(served.call(lambda session: session.labels())) == 16)
