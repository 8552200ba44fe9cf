"""What a folder of images may hold beside them: depth, the camera's calibration, and poses."""

import contextlib
import dataclasses
import logging
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from terrain_al.errors import InputError
from terrain_al.geometry.lens import Lens
from terrain_al.geometry.mount import Mount
from terrain_al.geometry.pose import Pose
from terrain_al.images.depth import decode_depth_file
from terrain_al.logs.files import (
    blamed_on,
    by_stem,
    key_of,
    list_files,
    read_image_file,
    read_text,
    subfolder,
)

CALIBRATIONS = ('camera.yaml', 'camera_info.yaml', 'ost.yaml', 'camera.json', 'source.json')
_LOWEST = 0.05  # Metres. A camera any lower shows that the world's zero is not on the ground.


class Sidecars:
    """The `depth/`, calibration and `poses.txt` of a folder that has these `images`."""

    def __init__(self, folder: Path, images: list[Path], *, depth: bool) -> None:
        depths = subfolder(folder, 'depth') if depth else None
        self.depths = by_stem(list_files(depths, ('.png', '.tif', '.tiff'))) if depths else {}
        if self.depths and self.depths.keys().isdisjoint(map(key_of, images)):
            raise InputError(
                f'no file in {depths} is named after an image: '
                f'the depth of {images[0].name} is {images[0].stem}.png'
            )
        self._calibration: Calibration | None = None
        self._poses: list[dict[str, Any]] = []
        with _optional('lens'):
            self._calibration = Calibration(folder)
        if (poses := folder / 'poses.txt').is_file():
            with _optional('pose'):
                self._poses = read_poses(poses, len(images))

    def around(self, index: int, image: Path, shape: tuple[int, ...]) -> dict[str, Any]:
        """Return the `lens`, `depth`, `pose` and `mount` that are known for an image."""
        found = dict(self._poses[index]) if self._poses else {}
        if calibration := self._calibration:
            self._calibration = None  # So that a wrong one is named once.
            with _optional('lens'):
                found['lens'] = calibration.lens(shape[1], shape[0])
                self._calibration = calibration
        if path := self.depths.get(key_of(image)):
            with blamed_on(path):
                found['depth'] = decode_depth_file(read_image_file(path))
        return found


@contextlib.contextmanager
def _optional(what: str) -> Iterator[None]:
    """The frames are of use without it, and another program may have a file of the same name."""
    try:
        yield
    except InputError as error:
        logging.getLogger(__name__).warning('frames come without a %s: %s', what, error)


class Calibration:
    """The first of CALIBRATIONS in a folder that has one. It is false if there is none."""

    def __init__(self, folder: Path) -> None:
        self._fields: dict[str, Any] = {}
        self._size: tuple[int, ...] = 0, 0
        for self._path in filter(Path.is_file, (folder / name for name in CALIBRATIONS)):
            try:
                with blamed_on(self._path):
                    self._read(read_text(self._path))
                return
            except InputError:
                if self._path.name != 'source.json':  # That one may be about something else.
                    raise

    def __bool__(self) -> bool:
        return bool(self._fields)

    def lens(self, width: int, height: int) -> Lens:
        """Return the lens for frames of that size."""
        with blamed_on(self._path):
            if self._size not in ((0, 0), (width, height)):
                raise InputError(
                    'it describes a {}x{} image, '.format(*self._size)
                    + f'but the frames are {width}x{height}: calibrate at this size'
                )
            return Lens(width, height, **self._fields)

    def _read(self, text: str) -> None:
        try:
            found = yaml.safe_load(text.expandtabs())
            found = found.get('intrinsics', found)
            if 'camera_matrix' in found:
                fx, _, cx, _, fy, cy, *_ = found['camera_matrix']['data']
            else:
                fx, fy, cx, cy = (found[name] for name in ('fx', 'fy', 'cx', 'cy'))
            distortion = found.get('distortion_coefficients', {}).get('data', ())
            fields = {'fx': float(fx), 'fy': float(fy), 'cx': float(cx), 'cy': float(cy)}
            self._size = tuple(int(found.get(f'image_{side}') or 0) for side in ('width', 'height'))
            self._fields = fields | {
                'model': str(found.get('distortion_model', 'plumb_bob')),
                'distortion': tuple(map(float, distortion)),
            }
        except (yaml.YAMLError, AttributeError, LookupError, TypeError, ValueError):
            raise InputError(
                'it is no calibration: save the file of camera_calibration, or give the numbers '
                'fx, fy, cx and cy'
            ) from None


def read_poses(path: Path, count: int) -> list[dict[str, Any]]:
    """Return the `pose`, and perhaps the `mount`, of each of `count` frames from a text file."""
    with blamed_on(path):
        lines = enumerate((line.partition('#')[0] for line in read_text(path).splitlines()), 1)
        poses = [_pose(number, line) for number, line in lines if line.strip()]
        if len(poses) != count:
            raise InputError(f'it has {len(poses)} poses for {count} images: give one line each')
    return poses


def _pose(number: int, line: str) -> dict[str, Any]:
    try:
        numbers = [float(word) for word in line.replace(',', ' ').split()]
    except ValueError:
        numbers = []
    if not math.isfinite(sum(numbers)):
        numbers = []
    if len(numbers) == 3:
        return {'pose': Pose(*numbers)}
    if len(numbers) == 12:
        matrix = np.reshape(numbers, (3, 4))
        camera = Mount.from_matrix(matrix[:, :3], *matrix[:, 3].tolist())
        mount = dataclasses.replace(camera, x=0.0, y=0.0, yaw=0.0)
        pose = Pose(camera.x, camera.y, camera.yaw)
        return {'pose': pose, 'mount': mount if mount.height >= _LOWEST else None}
    raise InputError(
        f"line {number} is no pose: give the robot's x, y and heading, or the 12 numbers of the "
        "camera's 3x4 matrix, with decimal points"
    )
