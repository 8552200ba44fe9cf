"""The node's state as diagnostics: one status each for the camera, learning and the scan."""

from typing import Any

from diagnostic_msgs.msg import DiagnosticStatus, KeyValue

from terrain_al.errors import InputError
from terrain_al.ros.camera import CameraInput
from terrain_al.ros.complaints import one_line
from terrain_al.ros.pipeline import Pipeline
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


def camera_status(camera: CameraInput, pipeline: Pipeline, *, silent: bool) -> DiagnosticStatus:
    """Return whether frames arrive and can be trusted, and how fast they are masked."""
    meter = pipeline.meter
    if silent:
        level, message = ERROR, f'no frames on {camera.topic}: {camera.why_silent()}'
    elif pipeline.refusal:
        level, message = ERROR, f'frames are refused: {pipeline.refusal}'
    elif pipeline.liveness.fault:
        level, message = ERROR, pipeline.liveness.fault
    elif pipeline.fault:
        level, message = WARN, f'the mask is all unknown: {pipeline.fault}'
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
        open_questions=len(snapshot.queries),
        pool=state.pool,
        ready=state.ready,
        enough=state.enough,
        new_terrain=state.new_terrain,
        frozen=state.frozen,
        outdated=state.outdated,
        session=session_path,
    )


def scan_status(pipeline: Pipeline, *, silent: bool) -> DiagnosticStatus:
    """Return what the scan lacks, or why it stops the robot."""
    if silent or pipeline.refusal:
        missing = 'the camera is silent' if silent else 'frames are refused'
        return status('scan', WARN, f'no scan: {missing}')
    error = pipeline.navigation.error
    if isinstance(error, InputError):
        return status('scan', WARN, f'no scan: {error}')
    if error:
        return status('scan', ERROR, f'no scan: making it has failed: {one_line(error)}')
    remarks = '; '.join(
        filter(None, [pipeline.liveness.remark, *pipeline.motion.problems.values()])
    )
    if fault := pipeline.liveness.fault or pipeline.fault:
        level, message = WARN, f'stopping the robot: {fault}'
    else:
        level, message = (WARN, f'running, but {remarks}') if remarks else (OK, 'running')
    return status('scan', level, message, **pipeline.motion.used)
