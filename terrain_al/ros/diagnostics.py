"""The node's state as diagnostics: one status each for the camera, depth, learning and the scan."""

from typing import Any

from diagnostic_msgs.msg import DiagnosticStatus, KeyValue

from terrain_al.errors import InputError
from terrain_al.ros.complaints import one_line
from terrain_al.ros.eye import Eye
from terrain_al.ros.navigation.motion import Motion
from terrain_al.session.session import OUTDATED
from terrain_al.session.worker import Snapshot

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
        'camera',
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
    return [status('depth', level, message, topic=eye.depth.topic, **mount)]


def learning_status(snapshot: Snapshot, session_path: object) -> DiagnosticStatus:
    """Return how far teaching has come, or what stops it."""
    state = snapshot.status
    if snapshot.error:
        level, message = ERROR, snapshot.error
    elif not state.ready:
        level, message = WARN, 'no model yet: teach both ground and an obstacle'
    elif state.outdated:
        level, message = WARN, OUTDATED
    elif state.new_terrain:
        way_out = 'unfreeze to teach it' if state.frozen else 'answer some questions about it'
        level, message = WARN, f'new terrain: {way_out}'
    elif state.enough:
        level, message = OK, 'enough labels: further answers would change little'
    else:
        level, message = OK, 'the model is in use'
    return status(
        'learning',
        level,
        f'frozen; {message}' if state.frozen else message,
        **state.labels,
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


def scan_status(eye: Eye, motion: Motion) -> DiagnosticStatus:
    """Return what the scan lacks, or why it stops the robot."""
    if eye.silent or eye.refusal:
        missing = 'the camera is silent' if eye.silent else 'frames are refused'
        return status('scan', WARN, f'no scan: {missing}')
    error = eye.scanning.error
    if isinstance(error, InputError):
        return status('scan', ERROR if eye.depth_fault else WARN, f'no scan: {error}')
    if error:
        return status('scan', ERROR, f'no scan: making it has failed: {one_line(error)}')
    remarks = '; '.join(filter(None, [eye.liveness.remark, *motion.problems.values()]))
    if fault := eye.liveness.fault or eye.fault:
        level, message = WARN, f'stopping the robot: {fault}'
    else:
        level, message = (WARN, f'running, but {remarks}') if remarks else (OK, 'running')
    return status('scan', level, message, **motion.used)
