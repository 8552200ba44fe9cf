"""Whether and where the console listens. Light to import, unlike the server."""

from dataclasses import dataclass

from terrain_al.settings import Settings, setting


@dataclass(frozen=True)
class ConsoleSettings(Settings):
    """The console's settings, for the node and for `terrain-al teach`."""

    console: bool = setting(False, 'Serve the web console; its address is in the log.')
    console_host: str = setting(
        '127.0.0.1', 'Address that the console listens on; 0.0.0.0 opens it to every network.'
    )
    console_port: int = setting(8470, "The console's port; 0 takes any free one.", 0, 65535)
