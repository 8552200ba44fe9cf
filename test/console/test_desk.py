import json
import signal
import subprocess
import sys
from pathlib import Path

import cv2
from support.console import TIMEOUT, Client, until, world

import terrain_al
from terrain_al import Session


def test_teach_serves_a_log_without_ros_and_ends_cleanly_on_ctrl_c(tmp_path):
    for frame in world()[:3]:
        cv2.imwrite(str(tmp_path / f'{frame.name}.png'), frame.bgr)
    without_ros = "import sys; sys.modules['rclpy'] = None; from terrain_al.cli import main"
    words = ['teach', tmp_path, '--session', tmp_path / 'desk.db', '--port', '0']
    with subprocess.Popen(
        [sys.executable, '-c', f'{without_ros}; sys.exit(main())', *words],
        cwd=Path(terrain_al.__file__).parent.parent,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background would hand down an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            client = Client(process.stdout.readline().split()[-1])
            id_ = client.state()['questions'][0]
            assert client.command('answer', id=id_, was=None, answer='ground').status == 200
            until(lambda: int(client.live().headers.get('X-Frame', 0)) > 3)  # The log loops.
            body = json.dumps({'key': 1, 'run': client.state()['run'], 'do': 'pause'})
            client.request('player', body, {'Content-Type': 'application/json'})
            last = until(
                lambda: (
                    (n := client.live().headers['X-Frame'])
                    and client.live(after=n).status == 204
                    and int(n)
                )
            )
            client.request(
                'player', body.replace('pause', 'step'), {'Content-Type': 'application/json'}
            )
            until(lambda: client.live().headers['X-Frame'] == str(last + 1))
            assert client.live(after=last + 1).status == 204 and client.state()['log'] == 'paused'
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=TIMEOUT)[1]
        finally:
            process.kill()
    assert process.returncode == 0
    assert 'Traceback' not in errors
    with Session(tmp_path / 'desk.db') as session:
        assert [(label.id, label.answer) for label in session.labels()] == [(id_, 'ground')]
