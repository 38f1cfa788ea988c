"""Answer checking: one module per chapter, which exports ``check`` and ``solution``."""

from importlib import import_module

from mnist_book.exercises.exercises import Exercises


def load_exercises(notebook_name: str) -> Exercises:
    """Return the exercises of the notebook ``notebook_name``, such as ``the-data``."""
    return import_module(f"{__name__}.{notebook_name.replace('-', '_')}").exercises
