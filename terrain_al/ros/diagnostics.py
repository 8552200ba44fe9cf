"""The node's state as diagnostics: a status for each camera, its depth, learning and the scan."""

from collections.abc import Sequence
from typing import Any

from diagnostic_msgs.msg import DiagnosticStatus, KeyValue

from terrain_al.classes import ANSWERS
from terrain_al.errors import InputError
from terrain_al.ros.complaints import one_line
from terrain_al.ros.eye import Eye
from terrain_al.ros.navigation.publisher import Navigation
from terrain_al.session.keeper import OUTDATED
from terrain_al.session.worker import LOADING, Snapshot

OK, WARN, ERROR = DiagnosticStatus.OK, DiagnosticStatus.WARN, DiagnosticStatus.ERROR


def status(name: str, level: bytes, message: str, **values: Any) -> DiagnosticStatus:
    """Return a status with `values` as its key-value pairs."""
    pairs = [
        KeyValue(key=key, value=str(value).lower() if isinstance(value, bool) else str(value))
        for key, value in values.items()
    ]
    return DiagnosticStatus(name=name, level=level, message=message, values=pairs)


def camera_status(eye: Eye) -> DiagnosticStatus:
    """Return whether frames arrive and can be trusted, and how fast they are masked."""
    meter, camera = eye.meter, eye.camera
    assert camera
    if eye.silent:
        level, message = ERROR, f'no frames on {camera.topic}: {camera.why_silent()}'
    elif eye.refusal:
        level, message = ERROR, f'frames are refused: {eye.refusal}'
    elif eye.liveness.fault:
        level, message = ERROR, eye.liveness.fault
    elif eye.fault and not eye.depth_fault:
        level, message = WARN, f'the mask is all unknown: {eye.fault}'
    elif not meter.count:
        level, message = WARN, f'waiting for the first frame on {camera.topic}'
    else:
        level, message = OK, 'frames arrive'
    return status(
        f'camera {eye.name}'.strip(),
        level,
        message,
        topic=camera.topic,
        reliability=camera.reliability.name.lower(),
        frame_age_s=f'{meter.age:.2f}',
        rate_hz=f'{meter.rate:.1f}',
        latency_ms=f'{meter.latency * 1000:.1f}',
        frames=meter.count,
        dropped=meter.dropped,
        refused=meter.refused,
    )


def depth_statuses(eye: Eye) -> list[DiagnosticStatus]:
    """Return whether depth guards the mask, once it counts."""
    if not (eye.depth and eye.depth.topic):
        return []
    if eye.depth_fault:
        level, message = ERROR, eye.depth_fault
    elif eye.shaper.objection:
        level, message = WARN, eye.shaper.objection
    elif eye.silent or not eye.meter.count:
        level, message = WARN, 'waiting for frames'
    else:
        level, message = OK, 'it guards the mask'
    found = eye.shaper.found
    mount = {part: f'{getattr(found, part):.3f}' for part in ('height', 'pitch', 'roll') if found}
    return [status(f'depth {eye.name}'.strip(), level, message, topic=eye.depth.topic, **mount)]


def learning_status(snapshot: Snapshot, session_path: object) -> DiagnosticStatus:
    """Return how far teaching has come, or what stops it."""
    state = snapshot.status
    if snapshot.error:
        level, message = ERROR, snapshot.error
    elif snapshot.loading:
        level, message = WARN, LOADING
    elif not state.ready:
        level, message = WARN, 'no model yet: teach both ground and an obstacle'
    elif state.outdated:
        level, message = WARN, OUTDATED
    elif state.new_terrain:
        way_out = 'unfreeze to teach it' if state.frozen else 'answer some questions about it'
        level, message = WARN, f'new terrain: {way_out}'
    elif state.checking:
        level, message = OK, 'the model is in use, and the next questions check it'
    elif state.enough:
        level, message = OK, 'enough labels: the check was good'
    else:
        level, message = OK, 'the model is in use'
    score: dict[str, str] = {}
    if state.score:
        message += '. ' + ' '.join(state.score.lines())
        for name in 'missed', 'blocked':
            low, high = getattr(state.score, name).interval
            score |= {f'{name}_low': f'{low:.3f}', f'{name}_high': f'{high:.3f}'}
        score['more_answers'] = str(state.score.more_answers)
    return status(
        'learning',
        level,
        f'frozen; {message}' if state.frozen else message,
        **{name: getattr(state, name) for name in ANSWERS},
        **{f'kind.{name}': count for name, count in state.kinds.items()},
        **score,
        checking=state.checking,
        robot_labels=state.own,
        open_questions=len(snapshot.queries),
        pool=state.pool,
        ready=state.ready,
        enough=state.enough,
        new_terrain=state.new_terrain,
        frozen=state.frozen,
        outdated=state.outdated,
        session=session_path,
    )


def scan_status(eyes: Sequence[Eye], navigation: Navigation) -> DiagnosticStatus:
    """Return what the scan lacks, or why it stops the robot."""
    motion, troubles = navigation.motion, {eye.name: _trouble(eye) for eye in eyes}
    remarks = dict.fromkeys([*(eye.liveness.remark for eye in eyes), *motion.problems.values()])
    failing = {name: trouble for name, trouble in troubles.items() if trouble}
    level = max((trouble[0] for trouble in failing.values()), default=OK)
    why = {name: f'{name}: ' * bool(name) + trouble[2] for name, trouble in failing.items()}
    if len(failing) == len(eyes):
        what = 'stopping the robot' if any(each[1] for each in failing.values()) else 'no scan'
        return status('scan', level, f'{what}: {"; ".join(why.values())}', **motion.used)
    blocked = [name for name in troubles if name in (*failing, *navigation.unseeing)]
    late = '{}: its frames are too far apart'
    lines = [*(f'blocking the sector of {why.get(n, late.format(n))}' for n in blocked), *remarks]
    if text := '; '.join(filter(None, lines)):
        return status('scan', max(level, WARN), f'running, but {text}', **motion.used)
    return status('scan', OK, 'running', **motion.used)


def _trouble(eye: Eye) -> tuple[bytes, bool, str] | None:
    """Return how bad it is that a camera sees nothing, whether it still gives scans, and why."""
    if eye.silent or eye.refusal:
        return WARN, False, 'the camera is silent' if eye.silent else 'frames are refused'
    if isinstance(error := eye.scanning.error, InputError):
        return ERROR if eye.depth_fault else WARN, False, str(error)
    if error:
        return ERROR, False, f'making it has failed: {one_line(error)}'
    fault = eye.liveness.fault or eye.fault
    return (WARN, True, fault) if fault else None
