import pytest

from terrain_al import Config, InputError
from terrain_al.kinds import parse_kinds
from terrain_al.ros.settings import camera_names


@pytest.mark.parametrize(
    'typed',
    [
        '[path=0,lawn=40]',
        ' path = 0 , Lawn=40, ',
        """['path=0', "lawn=40"]""",
        ['path=0', 'lawn=40'],
    ],
)
def test_a_list_means_the_same_however_it_is_typed(typed):
    kinds = parse_kinds(Config(kinds=typed).kinds)
    assert (kinds.words[3:], kinds.costs) == (('path', 'lawn'), (0, 40))
    assert kinds.cost_of('ground') == 40


@pytest.mark.parametrize(
    ('typed', 'cause'),
    [
        ('path=0, path=1', 'repeated'),
        ('path:lawn=0, lawn:path=1', 'repeated'),
        ('sky=1', 'reserved'),
        ('Ground=1', 'reserved'),
        ('mud=100', 'from 0 to 99'),
        ('mud=-1', 'from 0 to 99'),
        ('mud=0.5', 'from 0 to 99'),
        ('mud', 'NAME=COST'),
        ('<b>mud</b>=5', 'a to z'),
        ('=5', 'a to z'),
        (', '.join(f'k{n}={n}' for n in range(9)), 'at most 8'),
    ],
)
def test_bad_kinds_are_named(typed, cause):
    with pytest.raises(InputError, match=cause):
        Config(kinds=typed)


@pytest.mark.parametrize(
    ('typed', 'cause'),
    [
        ('[front, front]', 'repeated'),
        ('robot', 'reserved'),
        ('a/b', 'a to z'),
        ('<i>', 'a to z'),
        ('a,b,c,d,e,f,g', 'at most 6'),
    ],
)
def test_bad_cameras_are_named(typed, cause):
    with pytest.raises(InputError, match=cause):
        camera_names(typed)
