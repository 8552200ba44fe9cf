import array

import cv2
import numpy as np
import pytest
from support.cameras import BAYER, EXACT, YUV, compressed_message, encoded, gradients, raw_message

from terrain_al import InputError, Session
from terrain_al.images.decoding import decode_compressed, decode_image
from terrain_al.logs.reader import open_log

ENCODINGS = EXACT + BAYER + YUV


def error(decoded, bgr):
    assert decoded.shape == bgr.shape and decoded.dtype == np.uint8
    return cv2.absdiff(decoded, bgr).max()


def changed(message, **fields):
    vars(message).update(fields)
    return message


@pytest.mark.parametrize('encoding', ENCODINGS)
def test_every_encoding_gives_the_scene_at_odd_sizes_paddings_and_byte_orders(encoding):
    for size in (160, 120), (161, 121), (163, 120), (160, 123):
        bgr = gradients(*size)
        for pad in 0, 1, 7, 64:
            for big_endian in False, True:
                message = raw_message(bgr, encoding, pad=pad, big_endian=big_endian)
                assert error(decode_image(message), bgr) <= (0 if encoding in EXACT else 4)


@pytest.mark.parametrize('encoding', ['rgb8', 'bayer_grbg16', 'nv21'])
def test_a_4k_frame_is_decoded(encoding):
    bgr = cv2.resize(gradients(), (3841, 2161))
    assert error(decode_image(raw_message(bgr, encoding, pad=3)), bgr) <= 4


@pytest.mark.parametrize('encoding', ['mono8', 'mono16'])
def test_grey_gives_three_equal_channels(encoding):
    bgr = gradients(161, 121)
    assert error(decode_image(raw_message(bgr, encoding, pad=1)), bgr[..., [1, 1, 1]]) == 0


def test_bgr8_is_not_copied():
    message = raw_message(gradients(), 'bgr8', pad=1)
    message.data = array.array('B', message.data)
    assert np.shares_memory(decode_image(message), np.frombuffer(message.data, np.uint8))


def test_an_opencv_image_published_without_an_encoding_is_bgr():
    message = changed(raw_message(gradients(), 'bgr8'), encoding='8UC3')
    assert error(decode_image(message), gradients()) == 0


def test_nv21_whose_step_counts_both_planes_is_read():
    message = changed(raw_message(gradients(), 'nv21'), step=240)
    assert error(decode_image(message), gradients()) <= 4


def test_a_buffer_may_lack_its_last_padding_or_be_rounded_up_to_a_page():
    data = raw_message(gradients(), 'rgb8', pad=5).data
    for resized in data[:-5], data + bytes(4000):
        message = changed(raw_message(gradients(), 'rgb8', pad=5), data=resized)
        assert error(decode_image(message), gradients()) == 0


@pytest.mark.parametrize(
    ('fields', 'cause'),
    [
        ({'encoding': '16UC1'}, 'depth image'),
        ({'encoding': '32FC1'}, 'depth image'),
        ({'encoding': 'nv24'}, "'nv24' is not supported"),
        ({'encoding': ''}, 'not supported'),
        ({'data': b''}, 'empty'),
        ({'width': 0}, 'empty'),
        ({'step': 0}, 'step is 0'),
        ({'step': 479}, 'a row needs 480'),
        ({'height': 60}, 'too long'),
        ({'width': 20_000, 'height': 20_000}, 'over the limit'),
        ({'width': 4, 'height': 4}, 'at least'),
    ],
)
def test_a_bad_frame_is_refused_by_name(fields, cause):
    with pytest.raises(InputError, match=cause):
        decode_image(changed(raw_message(gradients(), 'rgb8'), **fields))


@pytest.mark.parametrize('encoding', ENCODINGS)
def test_a_buffer_one_byte_short_is_refused(encoding):
    message = raw_message(gradients(), encoding)
    with pytest.raises(InputError, match='short'):
        decode_image(changed(message, data=message.data[:-1]))


@pytest.mark.parametrize('form', ['', 'jpg', 'png', 'rgb8; jpeg compressed bgr8', 'bayer_rggb8; x'])
@pytest.mark.parametrize(('suffix', 'loss'), [('.jpg', 6), ('.png', 0)])
def test_the_payload_is_trusted_over_the_format(form, suffix, loss):
    message = compressed_message(encoded(gradients(161, 121), suffix), form)
    assert error(decode_compressed(message), gradients(161, 121)) <= loss


@pytest.mark.parametrize('form', ['rgb8; jpeg compressed rgb8', 'bgr8; png compressed rgb8'])
def test_a_payload_that_was_compressed_as_rgb_is_put_back_in_order(form):
    message = compressed_message(encoded(gradients()[..., ::-1]), form)
    assert error(decode_compressed(message), gradients()) == 0


def test_a_compressed_mosaic_is_coloured():
    mosaic = np.frombuffer(raw_message(gradients(), 'bayer_gbrg8').data, np.uint8)
    message = compressed_message(encoded(mosaic.reshape(120, 160)), 'bayer_gbrg8; png compressed ')
    assert error(decode_compressed(message), gradients()) <= 4


def test_a_16_bit_grey_png_is_depth_unless_the_format_says_mono16():
    png = encoded(np.full((120, 160), 100 * 257, np.uint16))
    assert (decode_compressed(compressed_message(png, 'mono16; png compressed ')) == 100).all()
    for form, header in ('png', b''), ('16UC1; png', b''), ('32FC1; compressedDepth', bytes(12)):
        with pytest.raises(InputError, match='depth image'):
            decode_compressed(compressed_message(header + png, form))


@pytest.fixture(scope='module')
def taught(data):
    frames = list(open_log(data / 'ycor' / 'park'))
    session = Session()
    for frame in frames[:40:8]:
        session.teach_mask(frame.bgr, frame.truth)
    return session, frames[12].bgr


@pytest.mark.parametrize('encoding', [*ENCODINGS, '.jpg', '.png'])
def test_a_real_scene_gives_the_same_mask_in_every_encoding(taught, encoding):
    session, bgr = taught
    if encoding[0] == '.':
        decoded = decode_compressed(compressed_message(encoded(bgr, encoding)))
    else:
        decoded = decode_image(raw_message(bgr, encoding, pad=1))
    same = np.mean(session.segment(decoded).mask == session.segment(bgr).mask)
    assert same >= (1 if encoding in (*EXACT, '.png') else 0.95)
