import numpy as np

from terrain_al import Session
from terrain_al.features.describer import Examples
from terrain_al.model.segmenter import SegmenterTrainer
from terrain_al.model.trainer import Labels


def test_a_slip_among_answers_is_overruled_more_than_a_correction():
    trainer, rng = SegmenterTrainer(), np.random.default_rng(0)
    signs = np.resize([1, -1], 30)
    points = 0.2 * signs[:, None] + rng.normal(0, 0.1, (30, len(trainer.scale)))
    descriptors, summaries = (points / trainer.scale).astype(np.float32), np.zeros((30, 1), 'f4')
    signs[0] = -1

    def verdict(asked):
        labels = Labels(
            Examples(descriptors, descriptors, summaries), signs, np.full(30, not asked)
        )
        model, _ = trainer.train(labels, Session().blank_model, svm_c=10, projection='none')
        return model.decide(descriptors[None, :1], summaries[:1]).item()

    assert verdict(asked=False) < 0 < verdict(asked=True)
