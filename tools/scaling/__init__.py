"""Inputs that can be made at any size, to see how weft's time and memory grow.

Each other module of this package has a list `CASES`, of `from . import Case`.
"""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Case:
    name: str  # what grows, as in "loops in a function"
    size: int  # the usual size; the case also runs at ten times that
    files: Callable[[int], dict[str, str]]  # the text of each input file, by its name
    command: str  # weft's arguments, in the folder of those files; "{size}" stands for the size
