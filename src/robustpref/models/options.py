"""The subsets methods' options as one checked section, made from their declarations."""

from typing import Any, Self

from pydantic import create_model, model_validator

from robustpref.core.options import Grid, Nullable, Section, checked
from robustpref.subsets.declarations import Option
from robustpref.subsets.methods import METHODS, OPTIONS

_MAX_DRAWN_BITS = 2 * 10**9


def _annotation(option: Option) -> Any:
    if option.default is None or isinstance(option.default, tuple):
        container: Any = Nullable if option.default is None else Grid
        return container[checked(int if option.whole else float, **option.limits)]
    return checked(type(option.default), **option.limits)


_fields: Any = {name: (_annotation(option), option.default) for name, option in OPTIONS.items()}


class Options(create_model("Declared", __base__=Section, **_fields)):  # type: ignore[misc]
    @model_validator(mode="after")
    def _check_draws(self) -> Self:
        most = _MAX_DRAWN_BITS // max(self.max_terms, 128)  # Sorting a draw takes that many.
        if self.function_draws * self.weight_draws > most:
            raise ValueError(
                f"function_draws times weight_draws is too many: with max_terms at "
                f"{self.max_terms}, memory allows {most:,}"
            )
        return self

    def used_by(self, method: str) -> dict[str, Any]:
        """Those that were set and have an effect on the method, in the form for JSON."""
        used = METHODS[method].options(dict(self))
        return self.model_dump(mode="json", include=self.model_fields_set & used.keys())

    def ignored_by(self, method: str) -> list[str]:
        """A warning that names the others, if there are any."""
        ignored = ", ".join(sorted(self.model_fields_set - self.used_by(method).keys()))
        warning = f"Ignored, for having no effect on this fit of {method}: {ignored}."
        return [warning] if ignored else []
