"""cv_bridge is the reference, on the cases that every release of it gets right."""

import numpy as np
import pytest
from support.cameras import encoded, raw_message

from terrain_al.images.decoding import decode_compressed, decode_image

if int(np.__version__.split('.')[0]) > 1:
    pytest.skip('cv_bridge needs NumPy 1', allow_module_level=True)
sensor_msgs = pytest.importorskip('sensor_msgs.msg')
std_msgs = pytest.importorskip('std_msgs.msg')
BRIDGE = pytest.importorskip('cv_bridge').CvBridge()
BGR = np.random.default_rng(0).integers(0, 256, (121, 161, 3), np.uint8)


@pytest.mark.parametrize('encoding', ['rgb8', 'bgr8', 'rgba8', 'bgra8', 'mono8', 'bayer_rggb8'])
def test_raw_frames_agree_with_cv_bridge(encoding):
    message = sensor_msgs.Image(**vars(raw_message(BGR, encoding)) | {'is_bigendian': 0})
    assert np.array_equal(decode_image(message), BRIDGE.imgmsg_to_cv2(message, 'bgr8'))


def test_jpeg_agrees_with_cv_bridge():
    message = sensor_msgs.CompressedImage(format='jpeg', data=encoded(BGR, '.jpg'))
    assert np.array_equal(decode_compressed(message), BRIDGE.compressed_imgmsg_to_cv2(message))


def test_cv_bridge_reads_all_that_the_node_publishes():
    from terrain_al.ros import messages

    header, mask = std_msgs.Header(), BGR[..., 0] % 3
    assert np.array_equal(BRIDGE.imgmsg_to_cv2(messages.to_image(mask, header), 'mono8'), mask)
    assert np.array_equal(BRIDGE.imgmsg_to_cv2(messages.to_image(BGR, header), 'bgr8'), BGR)
    assert np.array_equal(BRIDGE.compressed_imgmsg_to_cv2(messages.to_png(mask, header)), mask)
    jpeg = messages.to_jpeg(BGR, header)
    assert np.array_equal(BRIDGE.compressed_imgmsg_to_cv2(jpeg), decode_compressed(jpeg))
