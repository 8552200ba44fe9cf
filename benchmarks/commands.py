"""The command line and the decoders, at the usual size and ten times it.

    python -m benchmarks.commands [--quick]

Each command runs as a process, as a user runs it, on JPEG frames of the rendered world.
"""

import argparse
import itertools
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

from benchmarks.timing import cpu_ms, report

# isort: split
import cv2
import numpy as np

from terrain_al.images.decoding import decode_compressed, decode_image
from terrain_al.logs.world import WorldLog

# What `segment` cannot do without: decode each frame, and write a mask like its own.
DECODE_AND_WRITE = """
import pathlib, sys, cv2
log, masks, out = map(pathlib.Path, sys.argv[1:])
out.mkdir()
mask = cv2.imread(str(min(masks.iterdir())), cv2.IMREAD_UNCHANGED)
for path in (log / 'images').iterdir():
    cv2.imread(str(path))
    cv2.imwrite(str(out / f'{path.stem}.png'), mask)
"""
# A child's peak memory starts at its parent's, so a small process in between does the measuring.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run([sys.executable, *sys.argv[1:]], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""
BYTES_PER_PIXEL = {'bgr8': 3, 'rgb8': 3, 'rgb16': 6, 'bayer_rggb8': 1, 'yuyv': 2, 'nv21': 1}


def python(*words: object) -> tuple[float, float, float]:
    """Run Python, and return its wall and CPU seconds and its peak memory in MB."""
    command = [sys.executable, '-c', MEASURE, *map(str, words)]
    wall, cpu, peak = map(float, subprocess.check_output(command).split())
    return wall, cpu, peak


def write_log(folder: Path, frames: list, count: int, size: tuple[int, int]) -> Path:
    """Write `count` frames of that size, going round `frames`."""
    for kind, suffix in ('images', '.jpg'), ('masks', '.png'):
        (folder / kind).mkdir(parents=True)
        pixels = (frame.bgr if kind == 'images' else frame.truth for frame in frames)
        how = cv2.INTER_LINEAR if kind == 'images' else cv2.INTER_NEAREST
        files = [cv2.imencode(suffix, cv2.resize(p, size, interpolation=how))[1] for p in pixels]
        for number, data in zip(range(count), itertools.cycle(files)):
            data.tofile(folder / kind / f'{number}{suffix}')
    return folder


def time_commands(work: Path, log: Path, labels: int) -> dict[str, tuple[float, float, float]]:
    """Time each command on one log."""
    session = '--session', work / 'field.db'
    commands = {
        'teach --oracle': ('teach', log, *session, '--oracle', '--labels', labels),
        'export': ('export', *session, '--out', work / 'labels'),
        'teach --masks': ('teach', work / 'labels', '--session', work / 'again.db', '--masks'),
        'convert': ('convert', log, work / 'bag'),
        'segment a bag': ('segment', work / 'bag', *session, '--out', work / 'from_bag'),
        'segment': ('segment', log, *session, '--out', work / 'masks'),
    }
    times = {name: python('-m', 'terrain_al', *words) for name, words in commands.items()}
    times['decode and write'] = python('-c', DECODE_AND_WRITE, log, work / 'masks', work / 'bare')
    return times


def time_decoding(bgr: np.ndarray) -> list[float]:
    """Return the milliseconds for each encoding, then for JPEG, then for `cv2.imdecode` alone."""
    height, width = bgr.shape[:2]
    times = []
    for encoding, size in BYTES_PER_PIXEL.items():
        rows = height * 3 // 2 if encoding == 'nv21' else height
        fields = {'encoding': encoding, 'step': width * size, 'is_bigendian': 0}
        data = np.resize(bgr, rows * width * size)
        raw = SimpleNamespace(width=width, height=height, data=data, **fields)
        times.append(cpu_ms(lambda raw=raw: decode_image(raw), 0.1))
    jpeg = SimpleNamespace(format='jpeg', data=cv2.imencode('.jpg', bgr)[1].ravel())
    times.append(cpu_ms(lambda: decode_compressed(jpeg), 0.3))
    return [*times, cpu_ms(lambda: cv2.imdecode(jpeg.data, cv2.IMREAD_COLOR), 0.3)]


def main() -> None:
    """Print the tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--quick', action='store_true', help='Only the usual size.')
    usual, large = (640, 480), (2048, 1536)
    cases = [(100, usual, 50), (1000, usual, 50), (100, large, 50), (100, usual, 500)]
    cases = cases[:1] if parser.parse_args().quick else cases

    starts = {'terrain-al --help': ('-m', 'terrain_al', '--help'), 'bare Python': ('-c', '')}
    rows = [(name, *min(python(*words) for _ in range(7))[:2]) for name, words in starts.items()]
    report([('Start', 'Wall s', 'CPU s'), *((n, f'{w:.3f}', f'{c:.3f}') for n, w, c in rows)])

    frames = list(WorldLog(frames=25))
    table = [['Decoding, ms', *BYTES_PER_PIXEL, 'JPEG', 'cv2.imdecode']]
    for size in usual, large:
        times = time_decoding(cv2.resize(frames[0].bgr, size))
        table.append([f'{size[0]}x{size[1]}', *(f'{ms:.2f}' for ms in times)])
    report(table)

    columns = {}
    for count, size, labels in cases:
        with tempfile.TemporaryDirectory() as folder:
            log = write_log(Path(folder, 'log'), frames, count, size)
            title = f'{count} frames of {size[0]}x{size[1]}, {labels} labels'
            columns[title] = time_commands(Path(folder), log, labels)
    table = [['Wall s (CPU s, peak MB)', *columns]]
    for name in columns[title]:
        cells = ('{:.2f} ({:.2f}, {:.0f})'.format(*column[name]) for column in columns.values())
        table.append([name, *cells])
    ratios = (np.divide(c['segment'], c['decode and write']) for c in columns.values())
    table.append(['segment / decode and write', *('{:.2f}x ({:.2f}x)'.format(*r) for r in ratios)])
    report(table)


if __name__ == '__main__':
    main()
