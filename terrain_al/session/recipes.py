"""The two ways to learn: the default, and the paper's."""

import dataclasses

from terrain_al.model.default import DefaultTrainer
from terrain_al.model.linear import LinearTrainer
from terrain_al.model.trainer import Trainer
from terrain_al.session.progress import Progress
from terrain_al.session.questions import Asking


@dataclasses.dataclass(frozen=True)
class Recipe:
    """Every tuned number of a session, by the part that reads it."""

    trainer: Trainer  # It holds the describer.
    asking: Asking
    drivable: bool  # Whether its masks are safe enough to make a scan of.
    progress: Progress = dataclasses.field(default_factory=Progress)
    repeat: int = 8  # Frames are one view if no part of their thumbnails differs by more levels.


RECIPES = {
    'default': Recipe(DefaultTrainer(), Asking(), drivable=True),
    'paper': Recipe(LinearTrainer(), Asking.plain(), drivable=False),
}
