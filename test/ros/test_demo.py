import re
import signal
import sys

import cv2
import psutil
import pytest
from support.scene import scene

from terrain_al import InputError
from terrain_al.ros.demo import supervisor as demo

COMMAND = [sys.executable, '-c', 'import sys, terrain_al.cli as c; sys.exit(c.main())', 'demo']


def test_it_learns_a_real_scene_and_touches_nothing_of_the_robots(graph, data, tmp_path):
    (tmp_path / 'demo.png').write_text('mine')
    process = graph.run([*COMMAND, str(data / 'ycor/park'), '--labels', '30', '--out', tmp_path])
    graph.until(lambda: 'Answered' in process.log)
    children = psutil.Process(process.pid).children()
    assert len(children) == 3
    assert graph.node.get_node_names() == ['peer']
    assert process.wait() == 0
    assert float(re.search(r'mIoU (\S+) after 30 answers', process.log)[1]) > 60
    assert cv2.imread(str(tmp_path / 'demo-2.png')).shape[1] == 1280
    assert (tmp_path / 'demo.png').read_text() == 'mine'
    assert not (graph.home / 'terrain_al').exists()
    assert not any(child.is_running() for child in children)


@pytest.mark.parametrize('ending', [signal.SIGINT, signal.SIGKILL])
def test_the_console_demo_runs_until_it_is_ended_and_leaves_no_process(graph, tmp_path, ending):
    graph.environment['TMPDIR'] = str(tmp_path)
    process = graph.run([*COMMAND, '--console'])
    graph.until(lambda: 'The console is at http://127.0.0.1:' in process.log)
    children = psutil.Process(process.pid).children()
    process.popen.send_signal(ending)
    assert process.wait() == (0 if ending == signal.SIGINT else -ending)

    def ended(child):
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    graph.until(lambda: all(map(ended, children)))
    assert 'Traceback' not in process.log


def test_a_log_without_masks_is_sent_to_the_console(tmp_path):
    cv2.imwrite(str(tmp_path / '1.png'), scene()[0][0])
    with pytest.raises(InputError, match='--console'):
        demo.run(tmp_path, out=tmp_path / 'out', labels=5, console=False)
