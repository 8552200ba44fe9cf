import numpy as np
import pytest
from support.cameras import encoded
from support.logs import small_frames, with_palette

from terrain_al import InputError
from terrain_al.images.masks import checked_mask
from terrain_al.logs.masks import decode_mask

FRAME = small_frames()[0]
TRUTH = FRAME.truth


def read(data):
    return checked_mask(decode_mask(data), FRAME.bgr)


VIVID = [[0, 0, 0], [0, 128, 0], [128, 0, 0], [0, 0, 255]]
FORMS = {
    'grey': encoded(TRUTH),
    '16-bit': encoded(TRUTH.astype(np.uint16)),
    'rgb': encoded(np.dstack([TRUTH] * 3)),
    'transparent': encoded(np.dstack([np.where(TRUTH, TRUTH, 255)] * 3 + [255 * np.sign(TRUTH)])),
    'palette': with_palette(TRUTH, VIVID),
    'two-bit palette': with_palette(TRUTH, VIVID, bits=2),
    'black palette': with_palette(TRUTH, np.zeros((4, 3), int)),
    'reordered greys': with_palette(3 - TRUTH, [[3] * 3, [2] * 3, [1] * 3, [0] * 3]),
    'bmp': encoded(TRUTH, '.bmp'),
    'tiff': encoded(TRUTH, '.tiff'),
}


@pytest.mark.parametrize('form', FORMS)
def test_every_usual_form_gives_the_same_values(form):
    mask = read(FORMS[form])
    assert mask.dtype == np.uint8
    assert np.array_equal(mask, TRUTH)


@pytest.mark.parametrize(
    ('data', 'cause'),
    [
        (encoded(TRUTH * 85), r'other values \(85, 170, 255\)'),
        (encoded(TRUTH.astype(np.uint16) * 256), r'other values \(256, 512, 768\)'),
        (encoded(np.uint8(VIVID)[TRUTH]), 'in colours'),
        (encoded(TRUTH, '.jpg'), 'JPEG'),
        (encoded(TRUTH)[:-40], 'truncated'),
    ],
    ids=['greys', '16-bit', 'colours', 'jpeg', 'truncated'],
)
def test_a_mask_that_would_need_a_guess_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)
