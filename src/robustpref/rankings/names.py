"""The names that the library, the config and the command line share. Planning needs no NumPy."""

from typing import Literal, get_args

RankerName = Literal["nearest", "forest", "linear", "auto"]
Abstention = Literal["exact", "sampled", "threshold"]
RANKERS: tuple[RankerName, ...] = get_args(RankerName)
ABSTENTIONS: tuple[Abstention, ...] = get_args(Abstention)
NEIGHBOURS = (5, 10, 15, 20)
