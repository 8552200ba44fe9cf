from terrain_al import InputError
from terrain_al.ros.complaints import Complaints, one_line


def test_lines_that_differ_only_in_numbers_are_logged_once():
    lines = []
    complain = Complaints(lines.append)
    for line in ('no question 7', 'no question 8', 'rgb8 is short', 'rgb16 is short'):
        complain(line)
    assert lines == ['no question 7', 'rgb8 is short', 'rgb16 is short']


def test_a_flood_of_different_lines_is_cut_off():
    lines = []
    complain = Complaints(lines.append)
    for length in range(500):
        complain('x' * length)
    assert len(lines) == 20


def test_an_unexpected_error_is_named_by_its_type():
    assert one_line(InputError('too\n small')) == 'too small'
    assert one_line(KeyError('a')) == "KeyError: 'a'"
