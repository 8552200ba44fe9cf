import pytest

from terrain_al.logs.topics import info_topic_of, is_rectified


@pytest.mark.parametrize(
    ('image', 'info', 'rectified'),
    [
        ('/image', '/camera_info', False),
        ('/front/image_rect_color/compressed', '/front/camera_info', True),
        ('rect/image', 'rect/camera_info', True),
        ('/direct/image_corrected', '/direct/camera_info', False),
    ],
)
def test_an_image_topic_names_its_calibration(image, info, rectified):
    assert (info_topic_of(image), is_rectified(image)) == (info, rectified)
