"""The learner's settings."""

import dataclasses
import json
from typing import Any

from terrain_al.kinds import parse_kinds
from terrain_al.learning.names import KERNELS, SELECTORS
from terrain_al.settings import Setting, Settings, refuse_unknown, setting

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
# With the labels, these fix the model.
MODEL_SETTINGS = ('recipe', 'projection', 'svm_c', 'body', 'kinds')


@dataclasses.dataclass(frozen=True, kw_only=True)
class Config(Settings):
    """How a Session learns. Every value is checked here, wherever it came from.

    It remembers which settings it was given, as only those replace a session file's.
    """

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
    kinds: str = setting(
        '', 'Kinds of ground with their costs from 0 to 99, as in [path=0, lawn=40].', listed=True
    )
    seed: int = setting(0, 'Seeds the sampling of windows.', 0, 2**31 - 1)
    batch_size: int = setting(5, 'How many questions are open at once.', 1, 100)
    pool_size: int = setting(6000, 'The most windows that the pool holds.', 200, 200_000)
    n_neighbors: int = setting(10, 'Neighbours that reconstruct a window in NPDOD.', 1, 100)
    lambda1: float = setting(1e-3, 'The weight of the neighbourhood term in NPDOD.', 0.0, 1e6)
    lambda2: float = setting(0.04, 'The weight of the ridge term in NPDOD.', 1e-9, 1e6)
    svm_c: float = setting(10.0, "The SVM's penalty on a misclassified label.", 1e-3, 1e4)

    def __new__(cls, **given: Any) -> 'Config':
        refuse_unknown(given, cls.declared())
        config = super().__new__(cls)
        vars(config)['_given'] = tuple(given) or ('recipe',)  # Config() names the default recipe.
        return config

    def __post_init__(self) -> None:
        super().__post_init__()
        parse_kinds(self.kinds)
        if self.body:
            from terrain_al.images.body import parse_body  # NumPy would slow down --help.

            parse_body(self.body)

    def over(self, stored: 'Config') -> 'Config':
        """Return `stored` with the settings that this one was given. A recipe brings its preset."""
        given = {name: getattr(self, name) for name in vars(self)['_given']}
        if given.get('recipe', stored.recipe) != stored.recipe:
            given = _preset(self.recipe) | given
        return dataclasses.replace(stored, **given)

    def comparable(self, name: str) -> Any:
        """Return a setting in a form that is equal whenever the meaning is."""
        if name == 'body':
            return json.loads(self.body.strip() or '[]', parse_int=float)
        return str(parse_kinds(self.kinds)) if name == 'kinds' else getattr(self, name)

    def stored(self) -> dict[str, Any]:
        """Return the settings as a session file keeps them."""
        return dataclasses.asdict(self) | {'kinds': self.comparable('kinds')}

    @classmethod
    def given(cls, preset: str | None, changes: dict[str, Any]) -> 'Config | None':
        """Return what a user's options or parameters ask for, or None if they set nothing."""
        if preset:
            return cls.from_preset(preset, **changes)
        return cls(**changes) if changes else None

    @classmethod
    def from_preset(cls, preset: str, **changes: Any) -> 'Config':
        """Return the preset of that name with some settings changed."""
        Setting('', '', choices=tuple(PRESETS)).checked('preset', preset)
        return cls(**_preset(preset) | changes)

    @classmethod
    def paper(cls, **changes: Any) -> 'Config':
        """Return the recipe of Gu and Jin: 16x16 RGB histograms, linear NPDOD, a linear SVM."""
        return cls.from_preset('paper', **changes)


def _preset(name: str) -> dict[str, Any]:
    """Return this preset's value of each setting that any preset governs."""
    governed = {setting for preset in PRESETS.values() for setting in preset}
    return {setting: Config.declared()[setting].default for setting in governed} | PRESETS[name]
