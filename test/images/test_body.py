import pytest

from terrain_al import InputError
from terrain_al.images.body import body_mask, parse_body

LEFT, RIGHT = '[[0, 0], [0.25, 0], [0.25, 1], [0, 1]]', '[[0.75, 0], [1, 0], [1, 1], [0.75, 1]]'


@pytest.mark.parametrize(
    ('text', 'share'), [('', 0), (' [] ', 0), (LEFT, 0.25), (f'[{LEFT}, {RIGHT}]', 0.5)]
)
def test_polygons_cover_their_share_of_a_frame(text, share):
    assert body_mask(text, (120, 160)).mean() == pytest.approx(share, abs=0.02)


@pytest.mark.parametrize(
    'text',
    ['bonnet', '1', '[0, 1]', '[[0, 0], [1, 1]]', '[[0, 0], [1], [1, 1]]', '{"a": 1}', '0', 'null'],
)
def test_anything_else_is_refused_with_an_example(text):
    with pytest.raises(InputError, match='such as'):
        parse_body(text)
