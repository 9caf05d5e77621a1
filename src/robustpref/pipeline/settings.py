"""The config, typed. The sections hold the defaults, and config.yaml shows them with comments."""

from typing import Self

from pydantic import ConfigDict, model_validator

from robustpref.options import Integer, Name, Nullable, Section
from robustpref.pipeline.rankings.settings import RankingsSettings
from robustpref.pipeline.subsets.settings import Subsets


class Settings(Section):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    seed: Integer = 0
    data_dir: Name = "data"
    subsets: Nullable[Subsets] = Subsets()
    rankings: Nullable[RankingsSettings] = RankingsSettings()

    @model_validator(mode="after")
    def _check_work(self) -> Self:
        if self.subsets is None and self.rankings is None:
            raise ValueError("there is nothing to run: subsets and rankings are both null")
        return self
