from geometry_msgs.msg import Point, PointStamped
from sensor_msgs.msg import Image
from std_msgs.msg import Header
from std_srvs.srv import SetBool, Trigger
from support.scene import LABELS, pixels, scene

from terrain_al import Session


def answers(path):
    with Session(path, read_only=True) as session:
        return {label.id: label.answer for label in session.labels()}


def test_an_answer_is_on_disk_when_acknowledged_and_can_be_repeated_or_corrected(graph, tmp_path):
    path = tmp_path / 'champ été' / "robot's 1.db"
    graph.start(session=path)
    graph.camera().play(scene())
    operator = graph.operator()
    question = operator.question().id
    for typed, word in ((' GroundPlane ', 'ground'), ('ground', 'ground'), ('obstacle',) * 2):
        operator.answer(question, typed)
        assert answers(path) == {question: word}
    graph.spin(0.3)
    assert operator.removed == [question] * 3


def test_a_bad_answer_gets_one_line_and_changes_nothing(graph, tmp_path):
    node = graph.start(session=tmp_path / 's.db')
    graph.camera().play(scene())
    operator = graph.operator()
    question = operator.question().id
    for number in range(50):
        operator.send(question, 'lava')
        operator.send(9000 + number, 'ground')
        operator.send('first', 'ground')
    operator.answer(question, 'unknown')
    for cause in ("'lava' is not an answer", 'there is no question 9', "not 'first'"):
        assert node.log.count(cause) == 1
    assert operator.removed == [question]
    assert answers(tmp_path / 's.db') == {question: 'unknown'}


def test_every_answer_of_a_burst_is_taken_in_order_while_masks_go_on(graph, taught):
    graph.start(session=taught)
    masks = graph.listen(Image, '/terrain_al/mask')
    graph.camera().play(scene())
    operator = graph.operator()
    operator.question()
    ids = list(answers(taught))
    burst = [(id_, word) for word in ['ground', 'obstacle'] * 10 + ['unknown'] for id_ in ids]
    for id_, word in burst:
        operator.send(id_, word)
    masks.clear()
    graph.until(lambda: len(operator.removed) == len(burst) and masks)
    assert operator.removed == [id_ for id_, _ in burst]
    assert answers(taught) == dict.fromkeys(ids, 'unknown')


def test_a_click_labels_the_pixel_of_the_frame_with_its_stamp(graph, tmp_path):
    node = graph.start(session=tmp_path / 's.db')
    masks = graph.listen(Image, '/terrain_al/mask')
    graph.camera().play(scene())
    header = graph.until(lambda: masks)[0].header
    for word, point, stamp, said in (
        ('ground', (100.5, 200.0), header, 'Saved ground'),
        ('obstacle', (30.0, 40.0), header, 'Saved obstacle'),
        ('ground', (500.0, 40.0), header, 'outside the 320x240 frame'),
        ('ground', (float('nan'), 40.0), header, 'is not a pixel'),
        ('ground', (30.0, 40.0), Header(), 'has the stamp 0.000000000'),
    ):
        clicks = graph.node.create_publisher(PointStamped, f'/terrain_al/teach/{word}', 10)
        graph.until(clicks.get_subscription_count)
        clicks.publish(PointStamped(header=stamp, point=Point(x=point[0], y=point[1])))
        graph.until(lambda said=said: said in node.log)
    with Session(tmp_path / 's.db', read_only=True) as session:
        ground, obstacle = session.labels()
        assert (ground.answer, obstacle.answer) == ('ground', 'obstacle')
        window = session.picture(ground.id)
    assert window.x <= 100 < window.x + window.width
    assert window.y <= 200 < window.y + window.height


def test_undo_reset_and_a_freeze_that_outlasts_a_restart(graph, taught):
    node = graph.start(session=taught)
    masks = graph.listen(Image, '/terrain_al/mask')
    graph.camera().play(scene())
    assert graph.call(Trigger, '/terrain_al/undo').success
    kept = answers(taught)
    assert len(kept) == LABELS - 1
    assert graph.call(Trigger, '/terrain_al/reset').success
    graph.until(lambda: masks and not pixels(masks[-1]).any())
    assert graph.call(Trigger, '/terrain_al/undo').success
    graph.until(lambda: pixels(masks[-1]).any())
    assert graph.call(SetBool, '/terrain_al/freeze', data=True).success
    node.stop()

    node = graph.start(session=taught)
    graph.until(lambda: 'Learning: frozen' in node.log and graph.status('learning').get('frozen'))
    refusal = graph.call(Trigger, '/terrain_al/reset')
    assert not refusal.success
    assert 'frozen' in refusal.message
    operator = graph.operator()
    operator.send(min(kept), 'ground' if kept[min(kept)] != 'ground' else 'obstacle')
    graph.until(lambda: 'Refused the answer' in node.log)
    assert answers(taught) == kept
    assert operator.markers == []
