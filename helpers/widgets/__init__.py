"""The interactive widgets. Only constructing a ``DigitPad`` imports TensorFlow."""

from helpers.widgets.browser import browse
from helpers.widgets.builder import NetworkBuilder
from helpers.widgets.collector import SampleCollector
from helpers.widgets.explorer import ConvolutionExplorer
from helpers.widgets.live import show
from helpers.widgets.pad import DigitPad
from helpers.widgets.trainer import Trainer

__all__ = [
    "ConvolutionExplorer",
    "DigitPad",
    "NetworkBuilder",
    "SampleCollector",
    "Trainer",
    "browse",
    "show",
]
