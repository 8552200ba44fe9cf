"""`terrain_node`: a lifecycle node around the session."""

import contextlib
import os
from pathlib import Path

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from lifecycle_msgs.srv import ChangeState
from rclpy.clock import Clock, ClockType
from rclpy.lifecycle import LifecycleNode, LifecycleState, TransitionCallbackReturn

from terrain_al.errors import TerrainError
from terrain_al.ros import diagnostics, qos
from terrain_al.ros.complaints import one_line
from terrain_al.ros.configuration import AllSettings, Configuration
from terrain_al.ros.log_handler import NodeLogHandler
from terrain_al.ros.pipeline import Pipeline
from terrain_al.ros.process import ros_home
from terrain_al.ros.services import Services

_SUCCESS = TransitionCallbackReturn.SUCCESS


class TerrainNode(LifecycleNode):
    """Configuring opens the session; activating subscribes to the camera and starts asking."""

    def __init__(self) -> None:
        # From Kilted on, shutting down destroys the node, even one that failed to start.
        self._parts = contextlib.ExitStack()
        super().__init__('terrain_al', automatically_declare_parameters_from_overrides=True)
        # rclpy forgets this. It keeps DDS open until C++'s exit handlers, which then crash.
        self._parts.callback(self._state_machine.destroy_when_not_in_use)
        self._parts.callback(NodeLogHandler(self).close)
        self._configuration = Configuration(self, self._follow)
        self._session_path = self._find_session()
        self._pipeline: Pipeline | None = None
        self._active = False
        self._failure = ''
        self._logged: dict[str, str] = {}
        self._diagnostics = self.create_publisher(DiagnosticArray, '/diagnostics', qos.DIAGNOSTICS)
        self.create_timer(1.0, self._tick, clock=Clock(clock_type=ClockType.STEADY_TIME))
        self._calls = Services(self)
        self._parts.callback(self._release)
        self._survive_invalid_transitions()
        if self._configuration.settings.node.autostart:
            if self.trigger_configure() != _SUCCESS:
                raise TerrainError('the node cannot start, for the reason above')
            self.trigger_activate()

    def on_configure(self, state: LifecycleState) -> TransitionCallbackReturn:
        new = not self._session_path.exists()
        try:
            self._pipeline = Pipeline(self, self._configuration, self._session_path)
        except Exception as error:  # rclpy would swallow it without a word.
            self._failure = one_line(error)
            self.get_logger().error(self._failure)
            return TransitionCallbackReturn.FAILURE
        self._failure = ''
        self._configuration.opened(self._pipeline.config, self._pipeline.worker.snapshot.rigs)
        remark = ', which is a new and empty session' * new
        self.get_logger().info(f'Labels are kept in {self._session_path}{remark}')
        return super().on_configure(state)

    def on_activate(self, state: LifecycleState) -> TransitionCallbackReturn:
        assert self._pipeline
        for eye in self._pipeline.eyes:
            eye.open()
        self._active = self._pipeline.questions.active = True
        self._calls.worker = self._pipeline.worker
        return super().on_activate(state)

    def on_deactivate(self, state: LifecycleState) -> TransitionCallbackReturn:
        self._stop_camera()
        return super().on_deactivate(state)

    def on_cleanup(self, state: LifecycleState) -> TransitionCallbackReturn:
        self._release()
        return _SUCCESS

    on_shutdown = on_error = on_cleanup

    def destroy_node(self) -> None:
        self._parts.close()
        super().destroy_node()

    def _follow(self, settings: AllSettings, body: str | None) -> None:
        if self._pipeline and body is not None:
            self._pipeline.worker.submit(lambda session: session.set_body(body)).result()
        if self._pipeline:
            self._pipeline.configure(settings)

    def _find_session(self) -> Path:
        default = ros_home() / f'terrain_al{self.get_fully_qualified_name()}.db'
        return Path(
            os.path.expanduser(self._configuration.settings.node.session or default)
        ).absolute()

    def _survive_invalid_transitions(self) -> None:
        """Refuse a transition that the state lacks; rclpy raises, which would end the process."""
        service = next(s for s in self.services if s.srv_type is ChangeState)
        change_state = service.callback

        def guarded(
            request: ChangeState.Request, response: ChangeState.Response
        ) -> ChangeState.Response:
            with contextlib.suppress(RuntimeError):
                change_state(request, response)
            return response

        service.callback = guarded

    def _stop_camera(self) -> None:
        if self._pipeline and self._active:
            self._active = self._pipeline.questions.active = False
            self._calls.worker = None
            for eye in self._pipeline.eyes:
                eye.close()

    def _release(self) -> None:
        self._stop_camera()
        if self._pipeline:
            self._pipeline.destroy()
            self._pipeline = None

    def _tick(self) -> None:
        if self._pipeline and self._active:
            statuses = self._watch(self._pipeline)
        elif self._failure:
            statuses = [diagnostics.status('lifecycle', diagnostics.ERROR, self._failure)]
        else:
            message = 'not active: configure and activate the node, or set autostart'
            statuses = [diagnostics.status('lifecycle', diagnostics.WARN, message)]
        name = self.get_fully_qualified_name()
        for status in statuses:
            status.name, status.hardware_id = f'{name.lstrip("/")}: {status.name}', name
        array = DiagnosticArray(status=statuses)
        array.header.stamp = self.get_clock().now().to_msg()
        self._diagnostics.publish(array)

    def _watch(self, pipeline: Pipeline) -> list[DiagnosticStatus]:
        pipeline.questions.repeat()
        statuses = []
        for eye in pipeline.eyes:
            eye.check()
            seeing, depth = diagnostics.camera_status(eye), diagnostics.depth_statuses(eye)
            # A refusal is logged as it happens.
            for status in [seeing] * (eye.silent or not eye.refusal) + depth:
                self._log_change(status)
            statuses += [seeing, *depth]
        learning = diagnostics.learning_status(pipeline.worker.snapshot, self._session_path)
        self._log_change(learning)
        scan = diagnostics.scan_status(pipeline.eyes, pipeline.navigation)
        if scan.level == diagnostics.ERROR and not any(eye.depth_fault for eye in pipeline.eyes):
            self._log_change(scan)
        return [*statuses, learning, scan]

    def _log_change(self, status: DiagnosticStatus) -> None:
        if self._logged.get(status.name) != status.message:
            self._logged[status.name] = status.message
            line = f'{status.name.capitalize()}: {status.message}'
            if status.level == diagnostics.ERROR:
                self.get_logger().error(line)
            else:
                self.get_logger().info(line)
