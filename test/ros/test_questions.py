import numpy as np
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CompressedImage, Image
from std_srvs.srv import SetBool
from support.scene import pixels, scene
from visualization_msgs.msg import ImageMarker

from terrain_al import Session
from terrain_al.images.drawing import query_card
from terrain_al.logs.messages import stamp_ns
from terrain_al.ros.messages import from_marker


def test_a_question_is_a_polygon_on_its_frame_and_is_sent_again_with_its_picture(graph, tmp_path):
    graph.start(session=tmp_path / 's.db', batch_size=1)
    camera = graph.camera().show(scene()[0][0])
    operator = graph.operator()
    marker = operator.question()
    assert (marker.type, marker.header.frame_id) == (ImageMarker.POLYGON, 'camera')
    assert stamp_ns(marker.header) in camera.truths
    x, y, width, height = from_marker(marker)
    assert [(point.x, point.y) for point in marker.points] == [
        (x, y),
        (x + width, y),
        (x + width, y + height),
        (x, y + height),
    ]
    assert 0 <= x < x + width <= 320
    assert 0 <= y < y + height <= 240

    camera.destroy()
    cards = graph.listen(Image, '/terrain_al/query_image', qos_profile_sensor_data)
    jpegs = graph.listen(CompressedImage, '/terrain_al/query_image/compressed')
    graph.until(lambda: len(cards) > 1 and jpegs and len(operator.markers) > 2)
    assert cards[-1].header == marker.header
    with Session(tmp_path / 's.db', read_only=True) as session:
        assert np.array_equal(pixels(cards[-1]), query_card(session.picture(marker.id), marker.id))


def test_a_late_joiner_is_sent_only_the_open_questions(graph):
    graph.start()
    early = graph.operator()
    early.teach(graph.camera().play(scene()), 3)
    answered = set(early.removed)

    def history():
        late = graph.operator()
        late.question()
        graph.spin(0.5)
        assert not answered & set(late.open)
        return late.markers

    graph.until(lambda: not answered & {marker.id for marker in history()})


def test_freezing_withdraws_questions_without_acknowledging_them(graph, taught):
    graph.start(session=taught)
    graph.camera().play(scene())
    early = graph.operator()
    question = early.question().id
    assert graph.call(SetBool, '/terrain_al/freeze', data=True).success

    def history():
        late = graph.operator()
        graph.spin(1)
        return late.markers

    graph.until(lambda: not history())
    assert early.removed == []
    early.open.clear()
    assert graph.call(SetBool, '/terrain_al/freeze', data=False).success
    graph.until(lambda: question in early.open)
