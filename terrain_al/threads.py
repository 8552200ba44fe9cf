"""Keeps the numerical libraries off the robot's other cores."""

import os

_VARIABLES = (
    'OMP_NUM_THREADS',
    'OPENBLAS_NUM_THREADS',
    'MKL_NUM_THREADS',
    'OPENCV_FOR_THREADS_NUM',
)


def use_one_thread() -> None:
    """Stop BLAS, OpenMP and OpenCV from starting thread pools. Call it before importing them.

    Our arrays are too small to gain from a pool, whose idle threads spin.
    """
    os.environ.update(dict.fromkeys(_VARIABLES, '1'))
