"""A ROS 2 graph of one's own, for the demo and the tests: shared memory only, with no socket."""

import contextlib
import ctypes
import os
import random
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from terrain_al.errors import TerrainError

_DOMAINS = range(102, 215)  # Robots keep out of these: their UDP ports are Linux's ephemeral ones.
_PR_SET_PDEATHSIG = 1
# With larger messages, Fast DDS 2.14 cuts short each one whose 60th byte from the end is 128,
# taking that for its own statistics trailer: one frame in 256 would be lost.
_PROFILE = """<?xml version="1.0" encoding="UTF-8"?>
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>memory</transport_id>
      <type>SHM</type>
      <maxMessageSize>65500</maxMessageSize>
      <segment_size>{segment_size}</segment_size>
      <port_queue_capacity>4096</port_queue_capacity>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="isolated" is_default_profile="true">
    <rtps>
      <builtin><discovery_config>
        <leaseAnnouncement><sec>0</sec><nanosec>300000000</nanosec></leaseAnnouncement>
      </discovery_config></builtin>
      <userTransports><transport_id>memory</transport_id></userTransports>
      <useBuiltinTransports>false</useBuiltinTransports>
    </rtps>
  </participant>
</profiles>
"""


@contextlib.contextmanager
def isolated_graph(segment_mib: int = 64) -> Iterator[dict[str, str]]:
    """Yield the environment variables of a graph with its own domain and a temporary ROS home.

    Each process on the graph takes `segment_mib` of /dev/shm.
    """
    with tempfile.TemporaryDirectory(prefix='terrain_al-') as home, _free_domain() as domain:
        profile = Path(home, 'fastdds.xml')
        profile.write_text(_PROFILE.format(segment_size=segment_mib << 20))
        yield {
            'ROS_HOME': home,
            'ROS_LOG_DIR': str(Path(home, 'log')),
            'ROS_DOMAIN_ID': str(domain),
            'RMW_IMPLEMENTATION': 'rmw_fastrtps_cpp',
            'FASTRTPS_DEFAULT_PROFILES_FILE': str(profile),
            'FASTDDS_DEFAULT_PROFILES_FILE': str(profile),
            # Any other value of these makes Fast DDS add UDP to the profile.
            'ROS_AUTOMATIC_DISCOVERY_RANGE': 'SYSTEM_DEFAULT',
            'ROS_LOCALHOST_ONLY': '',
            'ROS_DISCOVERY_SERVER': '',
            'ROS_STATIC_PEERS': '',
        }


@contextlib.contextmanager
def _free_domain() -> Iterator[int]:
    """Hold a domain by binding an abstract socket's name, which the kernel frees when we end."""
    with socket.socket(socket.AF_UNIX) as claim:
        for domain in random.SystemRandom().sample(_DOMAINS, len(_DOMAINS)):
            if str(domain) == os.environ.get('ROS_DOMAIN_ID'):
                continue
            try:
                claim.bind(f'\0terrain_al-domain-{domain}')
            except OSError:
                continue
            yield domain
            return
    raise TerrainError('no ROS domain is free: end some of the demos or tests that are running')


def command(
    executable: str, parameters: Mapping[str, Any], ros_args: Sequence[str] = ()
) -> list[str]:
    """Return the command that runs one of the package's nodes with this Python."""
    words = [sys.executable, '-m', 'terrain_al.ros', executable, '--ros-args', *ros_args]
    for name, value in parameters.items():
        words += ['-p', f'{name}:={_as_yaml(value)}']
    return words


def _as_yaml(value: Any) -> str:
    if isinstance(value, str | Path):
        return "'" + str(value).replace("'", "''") + "'"
    return str(value).lower()


def spawn(words: Sequence[str], graph: Mapping[str, str], **options: Any) -> subprocess.Popen:
    """Start a process on `graph` that ends when its parent does, even a killed one."""
    prctl = ctypes.CDLL(None).prctl
    return subprocess.Popen(
        words,
        env={**os.environ, **graph},
        preexec_fn=lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGTERM),
        **options,
    )


def end(process: subprocess.Popen) -> int:
    """End a process, by force if it must be, and return its exit status."""
    process.terminate()
    try:
        return process.wait(30)
    except subprocess.TimeoutExpired:
        process.kill()
        return process.wait()
