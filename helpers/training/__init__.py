"""Training: the shared loop, and the book's own recipes."""

from helpers.quiet import quietly

with quietly():  # these import TensorFlow
    from helpers.training.adam import FusedAdam
    from helpers.training.distortion import distort
    from helpers.training.loop import History, ProgressBar, train
    from helpers.training.recipes import RECIPES, Recipe, follow_recipe, train_recipe
    from helpers.training.step import make_step

__all__ = [
    "RECIPES",
    "FusedAdam",
    "History",
    "ProgressBar",
    "Recipe",
    "distort",
    "follow_recipe",
    "make_step",
    "train",
    "train_recipe",
]
