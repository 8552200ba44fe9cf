"""The demo: the real node, a replay and a scripted operator, as processes on a private graph."""

import contextlib
import itertools
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from terrain_al.errors import InputError, TerrainError
from terrain_al.logs.reader import open_log
from terrain_al.logs.world import WorldLog
from terrain_al.ros.demo import isolation
from terrain_al.ros.demo.settings import REPLAY_NAMESPACE, OperatorSettings
from terrain_al.ros.process import require_ros

_SEGMENT_MIB = 16  # Three of these fit in a container's usual 64 MB of shared memory.
_RATE = 10.0
_MOST_FRAMES = 60  # Watched before answering, and scored afterwards.
_SELF_TAUGHT_FRAMES = 150


def world_mount() -> dict[str, float]:
    """Return the parameters that tell the node where the rendered world's camera is."""
    mount = WorldLog().mount
    return {'camera.height': mount.height, 'camera.pitch': mount.pitch}


def run(
    log: Path | None,
    *,
    out: Path,
    labels: int,
    console: bool,
    topic: str | None = None,
    classes: str = '',
    self_teach: bool = False,
) -> int:
    """Run the demo and return its exit status.

    With `console`, a person answers instead of the script, until Ctrl-C.
    """
    require_ros()
    frames = open_log(log, topic, classes=classes) if log else WorldLog()
    replay: dict[str, Any] = {
        'log': log or '',
        'topic': topic or '',
        'classes': classes,
        'rate': _RATE,
        'rough': self_teach,
    }
    node: dict[str, Any] = {'self_teach': self_teach, **({} if log else world_mount())}
    if console:
        print("Open the console's address below, and answer its questions. Ctrl-C ends the demo.")
        _supervise(replay_node=replay, terrain_node=node | {'console': True, 'console_port': 0})
        return 0
    if not frames.labelled:
        raise InputError(f'{log} has no true masks to answer from: add --console and answer there')
    picture = _new_picture(out)
    operator = {'labels': labels, 'frames': min(len(frames), _MOST_FRAMES), 'picture': str(picture)}
    if self_teach:
        operator |= {'labels': 0, 'frames': _SELF_TAUGHT_FRAMES}
    OperatorSettings(**operator)  # type: ignore[arg-type]
    if not _supervise(terrain_node=node, replay_node=replay, operator_node=operator):
        return 128 + signal.SIGINT
    print(f'The picture is {picture}')
    if not log:
        print('The world is rendered, so this score says nothing about real terrain.')
    again = [
        'terrain-al',
        'demo',
        *([str(log)] if log else []),
        *(['--topic', topic] * bool(topic)),
    ]
    again += ['--classes', classes] * bool(classes)
    again += ['--self-teach'] * self_teach
    hint = '' if log or self_teach else ' (or: make console)'
    print(f'To teach it yourself in a browser: {shlex.join(map(str, again))} --console{hint}')
    return 0


def _new_picture(out: Path) -> Path:
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f'cannot make {out} ({error.strerror}): give another --out') from error
    names = itertools.chain(['demo.png'], (f'demo-{number}.png' for number in itertools.count(2)))
    return next(out / name for name in names if not (out / name).exists())


def _supervise(**nodes: dict[str, Any]) -> bool:
    """Run the executables until one ends, then end the rest. Return False if interrupted."""
    sys.stdout.flush()
    with contextlib.ExitStack() as stack:
        previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
        stack.callback(signal.signal, signal.SIGTERM, previous)
        graph = stack.enter_context(isolation.isolated_graph(_SEGMENT_MIB))
        graph['RCUTILS_CONSOLE_OUTPUT_FORMAT'] = '[{name}] {message}'
        processes: dict[str, subprocess.Popen] = {}
        try:
            for name, parameters in nodes.items():
                remaps = ['-r', f'__ns:=/{REPLAY_NAMESPACE}', '-r', '/tf:=tf']
                words = isolation.command(name, parameters, remaps)
                # In its own session, a node does not take the terminal's Ctrl-C before we do.
                processes[name] = isolation.spawn(words, graph, start_new_session=True)
                stack.callback(isolation.end, processes[name])
            while all(process.poll() is None for process in processes.values()):
                time.sleep(0.1)
        except KeyboardInterrupt:
            return False
        for name, process in processes.items():
            if process.returncode is not None and (process.returncode or name != 'operator_node'):
                raise TerrainError(f'{name} ended early, with status {process.returncode}')
    return True
