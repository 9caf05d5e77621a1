"""What a run of the pipeline left in its results folder: redraw it, or look inside it."""

from robustpref.results.drawing import redraw
from robustpref.results.opening import Stages, stages

__all__ = ["Stages", "redraw", "stages"]
