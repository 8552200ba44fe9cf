"""Draw the manual's pictures of the rendered world into docs/images."""

import math
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from terrain_al import Config, Frame, Mount, Pose, Robot, Session, Shaper
from terrain_al.experiments.operator import answer, show
from terrain_al.geometry.local_map import LocalMap
from terrain_al.geometry.plan import Plan
from terrain_al.geometry.surveyor import Surveyor
from terrain_al.images.drawing import overlay
from terrain_al.logs.world import GardenLog, WorldLog
from terrain_al.simulation.courses import ROBOT_RADIUS, Course
from terrain_al.simulation.driving import drive
from terrain_al.simulation.render import Renderer
from terrain_al.simulation.scene import garden_y, park, person
from terrain_al.simulation.sensors import stereo
from terrain_al.simulation.terrain import Slab, Terrain
from terrain_al.simulation.textures import GARDEN_KINDS

IMAGES = Path(__file__).with_name('images')
SIZE = 400, 300
WORLD = WorldLog(size=SIZE)
LENS, MOUNT = WORLD.camera, WORLD.mount


def taught(log, count, config=None):
    session = Session(config=config)
    show(session, log)
    return answer(session, count)


def animation(model):
    surveyor, pictures = Surveyor(LENS, MOUNT, radius=ROBOT_RADIUS), []

    def sense(seen, seconds, pose):
        mask = model.segment(seen.bgr).mask
        scan = surveyor.scan(mask, MOUNT, seconds, pose)
        tinted = overlay(cv2.GaussianBlur(seen.bgr, (0, 0), 1), mask)  # Grain would swell the file.
        both = np.hstack([tinted, Plan.of(surveyor.map, scan).draw(SIZE[1])])
        pictures.append(Image.fromarray(both[..., ::-1]).quantize(48, Image.Quantize.FASTOCTREE))
        return scan.ranges

    drive(Course(1, LENS, MOUNT), sense)
    first, *rest = pictures[2:60]
    first.save(IMAGES / 'drive.gif', save_all=True, append_images=rest, duration=130, loop=0)


def depth(model):
    slabs = Slab((11.6, 11.9), (0.2, 0.8), 0.1), Slab((11.7, 12.7), (-1.3, -0.3), -0.15)
    seen = Renderer(park(3, verge=7), LENS, Terrain(slabs=slabs)).shoot(Pose(10), MOUNT)
    sensed = stereo(seen.depth, LENS, np.random.default_rng(0))
    frame = Shaper(Robot()).shape(Frame(seen.bgr, depth=sensed, lens=LENS, mount=MOUNT))
    result, surveyor = model.segment(frame), Surveyor(LENS, MOUNT, radius=ROBOT_RADIUS)
    scan = surveyor.scan(result.looks, MOUNT, 0, relief=frame.relief)
    masks = [overlay(seen.bgr, mask) for mask in (model.segment(seen.bgr).mask, result.mask)]
    return [*masks, Plan.of(surveyor.map, scan).draw(SIZE[1])]


def kinds():
    model = taught(GardenLog(size=SIZE), 60, Config(kinds=GARDEN_KINDS))
    renderer, surveyor = Renderer(park(0, verge=3.5), LENS, garden=True), Surveyor(LENS, MOUNT)
    for x in np.arange(3, 7.5, 0.1).tolist():
        pose = Pose(x, garden_y(x), math.atan(garden_y(x + 1) - garden_y(x)))
        bgr = renderer.shoot(pose, MOUNT).bgr
        result = model.segment(bgr)
        scan = surveyor.scan(result.mask, MOUNT, x, pose, kinds=result.kinds)
    by_id = np.array([model.kinds.cost_of(word) for word in model.kinds.words], np.int8)
    cells = surveyor.map.grid.costs(scan.marks, by_id)[0].T[::-1, ::-1, None]
    shades = np.where(cells < 0, (140, 110, 90), 255 - 2.55 * cells).astype(np.uint8)
    costs = cv2.resize(shades, (SIZE[1], SIZE[1]), interpolation=cv2.INTER_NEAREST)
    return [bgr, overlay(bgr, result.kinds), costs]


def cameras(model):
    mounts = {'front': MOUNT, 'rear': Mount(0.6, 0.2, yaw=math.pi)}
    shared, pictures = LocalMap(3, ROBOT_RADIUS, cameras=[*mounts]), []
    renderer = Renderer([*park(0), *person(8, 1.2)], LENS)
    for name, mount in mounts.items():
        bgr, pose = renderer.shoot(Pose(10, 1), mount).bgr, Pose(10, 1)
        mask = model.segment(bgr).mask
        scan = Surveyor(LENS, mount, shared=shared, camera=name).scan(mask, mount, 0, pose)
        pictures.append(overlay(bgr, mask))
    return [*pictures, Plan.of(shared, scan).draw(SIZE[1])]


if __name__ == '__main__':
    usual = taught(WORLD, 30)
    animation(usual)
    for name, row in ('depth', depth(usual)), ('kinds', kinds()), ('cameras', cameras(usual)):
        cv2.imwrite(str(IMAGES / f'{name}.jpg'), np.hstack(row), [cv2.IMWRITE_JPEG_QUALITY, 85])
