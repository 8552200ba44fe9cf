import pytest

from terrain_al.logs.pairing import Pairing


def paired(frames, depths, delay):
    """Return each frame's depth, when that arrives `delay` seconds after its stamp."""
    arrivals = sorted(
        [(at, 'frame', at) for at in frames] + [(at + delay, 'depth', at) for at in depths]
    )
    pairing = Pairing()
    pairs = [pair for _, what, at in arrivals for pair in getattr(pairing, f'add_{what}')(at, at)]
    return {frame: depth for frame, depth, _ in pairs + pairing.rest()}


FRAMES = [n / 30 for n in range(60)]


@pytest.mark.parametrize('delay', [-0.2, -0.001, 0.001, 0.2, 0.45])
def test_early_or_late_depth_meets_its_own_frame(delay):
    assert paired(FRAMES, FRAMES, delay) == dict(zip(FRAMES, FRAMES, strict=True))


def test_a_lost_depth_does_not_shift_the_later_ones():
    found = paired(FRAMES, FRAMES[:10] + FRAMES[11:], -0.001)
    assert [found[at] for at in FRAMES[11:]] == FRAMES[11:]


def test_a_slower_sensor_gives_each_frame_its_nearest_turn():
    found = paired(FRAMES, [0.013 + n / 10 for n in range(21)], 0.1)
    assert all(abs(depth - frame) <= 0.05 for frame, depth in found.items())


@pytest.mark.parametrize(('depths', 'delay'), [([], 0), (FRAMES, 0.8), ([1e9], -1e9)])
def test_a_frame_never_gets_depth_of_another_moment(depths, delay):
    found = paired(FRAMES, depths, delay)
    assert len(found) == len(FRAMES) and not any(found[at] for at in FRAMES[:40])
