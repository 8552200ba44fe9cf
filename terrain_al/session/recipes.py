"""The two ways to learn: the default, and the paper's."""

import dataclasses

from terrain_al.model.default import DefaultTrainer
from terrain_al.model.linear import LinearTrainer
from terrain_al.model.sorter import Sorting
from terrain_al.model.trainer import Trainer
from terrain_al.session.checking import Checking
from terrain_al.session.progress import Progress
from terrain_al.session.questions import Asking
from terrain_al.session.witnesses import Evidence


@dataclasses.dataclass(frozen=True)
class SelfTeaching:
    """How many labels the robot makes. `benchmarks.self_teaching` measures what comes of them."""

    least: int = 100  # Up to this many, it adds one with each frame that it observes.
    # After that it does so only while the model gets more than this share of its answers wrong.
    tolerated: float = 0.005
    recent_views: int = 5
    most: int = 150  # With a picture each, these take about 25 MB.
    refill: float = 0.05  # Labels for each frame, in the long run. It spares a flash disk.
    alike: float = (
        0.7  # A label contradicts another within this distance, the kernel's width being 1.
    )


@dataclasses.dataclass(frozen=True)
class Recipe:
    """Every tuned number of a session, by the part that reads it."""

    trainer: Trainer  # It holds the describer.
    asking: Asking
    drivable: bool  # Whether its masks are safe enough to make a scan of.
    sorting: Sorting = dataclasses.field(default_factory=Sorting)
    checking: Checking = dataclasses.field(default_factory=Checking)
    progress: Progress = dataclasses.field(default_factory=Progress)
    evidence: Evidence = dataclasses.field(default_factory=Evidence)
    self_teaching: SelfTeaching = dataclasses.field(default_factory=SelfTeaching)
    repeat: int = 8  # Frames are one view if no part of their thumbnails differs by more levels.


RECIPES = {
    'default': Recipe(DefaultTrainer(), Asking(), drivable=True),
    'paper': Recipe(LinearTrainer(), Asking.plain(), drivable=False, checking=Checking(first=None)),
}
