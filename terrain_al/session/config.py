"""The learner's settings."""

import dataclasses
from typing import Any

from terrain_al.errors import InputError
from terrain_al.learning.names import KERNELS, SELECTORS
from terrain_al.settings import Settings, refuse_unknown, setting

PRESETS: dict[str, dict[str, Any]] = {
    'default': {},
    'paper': {
        'recipe': 'paper',
        'kernel': 'linear',
        'lambda1': 1e-5,
        'lambda2': 1e-3,
        'svm_c': 1.0,
    },
}


@dataclasses.dataclass(frozen=True, kw_only=True)
class Config(Settings):
    """How a Session learns. Every value is checked here, wherever it came from."""

    recipe: str = setting(
        'default', 'The features and classifier; the preset sets it.', choices=PRESETS
    )
    selector: str = setting('npdod', 'The method that chooses the questions.', choices=SELECTORS)
    kernel: str = setting('gaussian', 'The kernel of the design.', choices=KERNELS)
    projection: str = setting(
        'none', 'A projection of the descriptors before the SVM.', choices=('none', 'lsbfe', 'bfe')
    )
    body: str = setting(
        '',
        "The robot's own body in the frame, as [[x, y], ...] in fractions of its width and "
        'height, or a list of such polygons.',
    )
    seed: int = setting(0, 'Seeds the sampling of windows.', 0, 2**31 - 1)
    batch_size: int = setting(5, 'How many questions are open at once.', 1, 100)
    pool_size: int = setting(6000, 'The most windows that the pool holds.', 200, 200_000)
    n_neighbors: int = setting(10, 'Neighbours that reconstruct a window in NPDOD.', 1, 100)
    lambda1: float = setting(1e-3, 'The weight of the neighbourhood term in NPDOD.', 0.0, 1e6)
    lambda2: float = setting(0.04, 'The weight of the ridge term in NPDOD.', 1e-9, 1e6)
    svm_c: float = setting(10.0, "The SVM's penalty on a misclassified label.", 1e-3, 1e4)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.body:
            from terrain_al.vision.body import parse_body  # NumPy would slow down --help.

            parse_body(self.body)

    def model_changes(self, other: 'Config') -> list[str]:
        """Name the settings by which the same labels would give another model than with `other`."""
        names = ('recipe', 'projection', 'svm_c')
        return [name for name in names if getattr(self, name) != getattr(other, name)]

    @classmethod
    def from_preset(cls, preset: str, **changes: Any) -> 'Config':
        """Return the preset of that name with some settings changed."""
        if preset not in PRESETS:
            raise InputError(f'preset must be one of {", ".join(PRESETS)}, not {preset!r}')
        refuse_unknown(changes, cls.declared())
        return cls(**PRESETS[preset] | changes)

    @classmethod
    def paper(cls, **changes: Any) -> 'Config':
        """Return the recipe of Gu and Jin: 16x16 RGB histograms, linear NPDOD, a linear SVM."""
        return cls.from_preset('paper', **changes)
