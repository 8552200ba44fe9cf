import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.cameras import encoded, gradients, png_claiming, turned_jpeg

from terrain_al import InputError
from terrain_al.images.pictures import decode_picture

NOISE = np.random.default_rng(0).integers(0, 256, (120, 160, 3), np.uint8)
JPEG, PNG = encoded(NOISE, '.jpg'), encoded(NOISE)


@pytest.mark.parametrize('whole', [JPEG, PNG], ids=['jpeg', 'png'])
def test_a_picture_cut_off_anywhere_is_refused_quietly(whole, capfd):
    for length in [*range(1, 700, 23), len(whole) // 2, len(whole) - 20]:
        with pytest.raises(InputError, match='corrupt'):
            decode_picture(whole[:length])
    assert capfd.readouterr().err == ''


@pytest.mark.parametrize('whole', [JPEG, PNG], ids=['jpeg', 'png'])
def test_a_picture_that_lost_its_middle_is_refused(whole):
    with pytest.raises(InputError, match='corrupt'):
        decode_picture(whole[:4000] + whole[7000:])


def test_a_thumbnail_does_not_hide_that_a_jpeg_is_cut_off():
    thumbnail = encoded(NOISE[:8, :8], '.jpg')
    segment = b'\xff\xe5' + (len(thumbnail) + 2).to_bytes(2, 'big') + thumbnail
    with pytest.raises(InputError, match='truncated'):
        decode_picture(JPEG[:2] + segment + JPEG[2:5000])


def test_a_whole_jpeg_may_be_padded_or_end_in_mid_grey():
    assert np.array_equal(decode_picture(JPEG + bytes(999)), decode_picture(JPEG))
    grey_corner = NOISE.copy()
    grey_corner[64:] = 128
    assert (decode_picture(encoded(grey_corner, '.jpg'))[-1] == 128).all()


@pytest.mark.parametrize(('data', 'cause'), [(b'', 'empty'), (b'<html>', 'not JPEG or PNG')])
def test_what_is_no_picture_is_refused_by_name(data, cause):
    with pytest.raises(InputError, match=cause):
        decode_picture(data)


@pytest.mark.filterwarnings('error')
@pytest.mark.parametrize('side', [5000, 10_000, 60_000])
def test_the_size_is_refused_from_the_header(side):
    with pytest.raises(InputError, match='16,777,216 pixels'):
        decode_picture(png_claiming(side, side))


def test_alpha_is_dropped_and_16_bit_colour_is_scaled():
    bgra = cv2.cvtColor(NOISE, cv2.COLOR_BGR2BGRA)
    for image in bgra, NOISE.astype(np.uint16) * 257:
        assert np.array_equal(decode_picture(encoded(image)), NOISE)


def test_exif_orientation_is_applied_only_on_request():
    jpeg = turned_jpeg(gradients())
    assert decode_picture(jpeg).shape == (160, 120, 3)
    assert cv2.absdiff(decode_picture(jpeg, upright=True), gradients()).max() <= 6


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.sampled_from(['.jpg', '.png', '.bmp', '.ppm']), st.integers(0, 700), st.binary(min_size=1)
)
def test_damage_gives_a_picture_or_an_input_error_and_nothing_else(suffix, at, junk):
    whole = encoded(NOISE, suffix)
    try:
        assert decode_picture(whole[:at] + junk + whole[at + len(junk) :]).dtype == np.uint8
    except InputError as error:
        assert '\n' not in str(error)
