import numpy as np

from terrain_al import Config
from terrain_al.session.recipes import DefaultRecipe, Examples


def test_a_slip_among_answers_is_overruled_more_than_a_correction():
    recipe, rng = DefaultRecipe(Config()), np.random.default_rng(0)
    signs = np.resize([1, -1], 30)
    points = 0.2 * signs[:, None] + rng.normal(0, 0.1, (30, len(recipe.scale)))
    descriptors, summaries = (points / recipe.scale).astype(np.float32), np.zeros((30, 1), 'f4')
    signs[0] = -1

    def verdict(asked):
        labels = Examples(descriptors, descriptors, summaries)
        model, _ = recipe.train(labels, signs, np.full(30, asked), True)
        return model.decide(descriptors[None, :1], summaries[:1]).item()

    assert verdict(asked=False) < 0 < verdict(asked=True)
