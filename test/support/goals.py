"""Goals that the product is known to miss, as docs/results.md lists them."""

import cv2
import pytest

UBUNTU_LIBRARIES = cv2.__version__.startswith('4.')


def judge(lead, allowed, score):
    """Fail if a score is more than `allowed` short of its goal, and report any smaller miss."""
    assert lead >= -allowed
    if lead < 0:
        pytest.xfail(f'{score:.1f} is {-lead:.1f} short of the goal')
