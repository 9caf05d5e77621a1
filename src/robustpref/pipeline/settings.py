"""The config, typed. The sections hold the defaults, and config.yaml shows them with comments."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, ConfigDict, model_validator

from robustpref.options import Integer, Name, Nullable, Section
from robustpref.pipeline.rankings.settings import RankingsSettings
from robustpref.pipeline.subsets.settings import Subsets


def _folder_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,59}", name):
        raise ValueError(
            "should be up to 60 letters, digits, dots, hyphens and underscores, "
            "and start with a letter or a digit"
        )
    return name


class Settings(Section):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    seed: Integer = 0
    data_dir: Name = "data"
    experiment: Nullable[Annotated[str, AfterValidator(_folder_name)]] = None
    subsets: Nullable[Subsets] = Subsets()
    rankings: Nullable[RankingsSettings] = RankingsSettings()

    @model_validator(mode="after")
    def _check_work(self) -> Self:
        if self.subsets is None and self.rankings is None:
            raise ValueError("there is nothing to run: subsets and rankings are both null")
        return self
