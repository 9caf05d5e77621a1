"""The `figures` section of the config."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, Field

from robustpref.core.errors import InputError
from robustpref.core.options import Name, Nullable, Number, Section
from robustpref.pipeline.engine.sections import none_or_more

_WIDTHS = {"column": 3.3, "page": 7.0}  # Inches.
_NARROWEST, _WIDEST = 2.5, 20


def _inches(written: Any) -> float:
    try:
        if _NARROWEST <= (inches := float(_WIDTHS.get(str(written).lower(), written))) <= _WIDEST:
            return inches
    except (TypeError, ValueError):
        pass
    raise ValueError(f"should be column, page, or from {_NARROWEST} to {_WIDEST} inches")


class Figures(Section):
    """What is left out is taken from `style`, or else is the package's own."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    width: Nullable[Annotated[float, BeforeValidator(_inches)]] = None
    font: Nullable[Name] = None
    font_size: Nullable[Annotated[Number, Field(ge=4, le=24)]] = None
    methods: Annotated[tuple[Name, ...], BeforeValidator(none_or_more)] = ()
    names: Annotated[dict[str, Name], BeforeValidator(lambda given: given or {})] = Field(
        default={}
    )
    style: Nullable[Name] = None

    def for_a_job(self) -> dict[str, Any]:
        """With the text of a style's file, so that an edit redraws, and the manifest keeps it."""
        settings = self.model_dump(mode="json")
        if self.style and (sheet := Path(self.style).expanduser()).is_file():
            try:
                settings["sheet"] = sheet.read_text(encoding="utf-8-sig")
            except (OSError, ValueError) as error:
                raise InputError(f"cannot read {sheet} as UTF-8 text: {error}") from None
        return settings
