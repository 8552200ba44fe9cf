"""How far a scan reaches."""

import math

_PITCH_ERROR, _OVERSHOOT = math.radians(2), 4 / 3


def default_range_max(height: float) -> float:
    """Return the range that a pitch error of 2 degrees stretches by a third: about 7 heights."""
    # With t the error's tangent, r becomes h (r + h t) / (h - r t). Solve for _OVERSHOOT r.
    t, spare = math.tan(_PITCH_ERROR), _OVERSHOOT - 1
    root = math.sqrt(spare**2 - 4 * _OVERSHOOT * t**2)
    return height * (spare + root) / (2 * _OVERSHOOT * t)
