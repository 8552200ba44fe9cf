import numpy as np
import pytest

from terrain_al import InputError
from terrain_al.settings import Setting, refuse_unknown


@pytest.mark.parametrize(
    ('default', 'given', 'taken'), [(0.5, 1, 1.0), (3, np.int64(2), 2), (0.5, np.float32(2), 2.0)]
)
def test_a_number_is_taken_as_the_settings_own_type(default, given, taken):
    value = Setting(default, '', 0, 5).checked('size', given)
    assert value == taken and type(value) is type(default)


@pytest.mark.parametrize(
    ('setting', 'given', 'cause'),
    [
        (Setting(3, '', 0, 5), 2.5, 'a whole number'),
        (Setting(3, '', 0, 5), True, 'a whole number'),
        (Setting(3, '', 0, 5), 6, 'from 0 to 5'),
        (Setting(0.5, '', 0, 5), '1', 'a number'),
        (Setting(0.5, '', 0, 5), float('nan'), 'from 0 to 5'),
        (Setting(False, ''), 1, 'true or false'),
        (Setting('a', '', choices=('a', 'b')), 'c', 'one of a, b'),
    ],
)
def test_a_wrong_value_is_refused_by_name(setting, given, cause):
    with pytest.raises(InputError, match=f'size must be {cause}'):
        setting.checked('size', given)


def test_an_unknown_name_gets_the_likeliest_spelling_or_the_list():
    with pytest.raises(InputError, match='no parameter pool_sise: did you mean pool_size'):
        refuse_unknown(['seed', 'pool_sise'], ['seed', 'pool_size'])
    with pytest.raises(InputError, match='there are seed, pool_size'):
        refuse_unknown(['x'], ['seed', 'pool_size'])
