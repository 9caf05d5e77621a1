"""One look for every figure, and how it gives way to the user's."""

import re
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

import matplotlib as mpl
import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, font_family_aliases, fontManager

from robustpref.core.errors import InputError, suggestion
from robustpref.core.files import atomic_write
from robustpref.core.names import some
from robustpref.pages.fitting import FONT_SIZE, PAGE_WIDTH, wrap_labels

Style = Mapping[str, Any]  # The section `figures` of the config, as a job gets it.

_FONT = "DejaVu Sans"  # It comes with Matplotlib, and has the most letters.
_OURS = {
    "figure.figsize": (PAGE_WIDTH, 3),
    "font.family": _FONT,
    "font.size": FONT_SIZE,
    **dict.fromkeys(["axes.labelsize", "axes.titlesize", "figure.titlesize"], "medium"),
    **dict.fromkeys(["xtick.labelsize", "ytick.labelsize", "legend.fontsize"], "small"),
    "grid.color": "0.92",
    "lines.linewidth": 1.2,
    "pdf.fonttype": 42,  # No Type 3 fonts, which publishers refuse.
    "savefig.dpi": 200,
}
_SIGNS = {
    r"\alpha": "α",
    r"\beta": "β",
    r"\delta": "δ",
    r"\eta": "η",
    r"\lambda": "λ",
    r"\succ": "≻",
    r"\tau": "τ",
    r"\theta": "θ",
}


@contextmanager
def print_style(style: Style | None = None) -> Iterator[None]:
    """Ours, then the user's Matplotlib style over it, and then their width and font."""
    style = style or {}
    with matplotlib.style.context(["default", "seaborn-v0_8-whitegrid", _OURS, _sheet(style)]):
        if width := style.get("width"):
            mpl.rcParams["figure.figsize"] = width, 3
        if size := style.get("font_size"):
            mpl.rcParams["font.size"] = size
        if font := style.get("font"):
            mpl.rcParams.update(_in_font(font))
        yield


def _sheet(style: Style) -> Any:
    if "sheet" in style:
        with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
            print(style["sheet"], file=file, flush=True)
            try:
                return mpl.rc_params_from_file(file.name, True, use_default_template=False)
            except ValueError as error:
                raise InputError(f"{style['style']} is no Matplotlib style: {error}") from None
    known = matplotlib.style.available
    if (name := style.get("style")) and name not in known:
        raise InputError(
            f"the style {name!r} is no file, nor Matplotlib's; {suggestion(name, known)}"
        )
    return name or {}


def _in_font(font: str) -> Any:
    """For the mathematics too. Matplotlib would quietly take another font for an unknown one."""
    known = sorted({*fontManager.get_font_names(), *font_family_aliases})
    if font.lower() not in map(str.lower, known):
        raise InputError(f"the font {font!r} is not installed; {suggestion(font, known)}")
    upright, italic = (
        FontProperties([font], style=slant).get_fontconfig_pattern()
        for slant in ("normal", "italic")
    )
    return {
        "font.family": [font, _FONT],
        "mathtext.fontset": "custom",
        "mathtext.fallback": "stix",
        **{f"mathtext.{kind}": upright for kind in ("rm", "cal")},
        "mathtext.it": italic,
    }


def add_caption(figure: Figure, *lines: str) -> None:
    """It is saved beside the image, as plain text. The lines are written as for Matplotlib, and
    follow any that it has."""
    parts = re.split(r"(?<!\\)\$", " ".join(filter(None, lines)))
    parts[1::2] = (
        re.sub(r"\\[a-z]+|_(?=\d)|[{}]", lambda name: _SIGNS.get(name[0], ""), part)
        for part in parts[1::2]
    )
    text = "".join(parts).replace(r"\$", "$")
    figure.set_label(f"{figure.get_label()} {text}".strip())


def save_figures(
    paths: Iterable[Path], draw: Callable[[str], Figure], mark: str = "", style: Style | None = None
) -> list[str]:
    """Draw each by its file's name, once for all of its formats. A mark is written across it, and
    opens its caption."""
    notes = []
    with print_style(style):
        for name, formats in groupby(paths, key=lambda path: path.stem):
            with warnings.catch_warnings():  # Saving tells of the same letters.
                warnings.filterwarnings("ignore", "Glyph .* missing from|.* does not support")
                wrap_labels(figure := draw(name))
            if mark:
                across = {"ha": "center", "va": "center", "rotation": 15, "weight": "bold"}
                figure.text(
                    0.5, 0.5, mark, fontdict=across, color="firebrick", alpha=0.4, wrap=True
                )
                figure.set_label(f"{mark} {figure.get_label()}")
            notes += save_figure(figure, formats)
    return notes


def save_figure(figure: Figure, paths: Iterable[Path]) -> list[str]:
    """Gives a note if the font lacks any letter."""
    lacking = set[str]()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        _save(figure, paths := list(paths))
    for warning in caught:
        if found := re.match(r"Glyph (\d+) .*missing from", str(warning.message)):
            lacking.add(chr(int(found[1])))
        elif "does not support" not in str(warning.message):  # The same, of a whole script.
            warnings.warn(warning.message, stacklevel=2)
    return (
        [
            f"The font lacks some letters, which the figure {paths[0].stem} shows as boxes: "
            f"{some(sorted(lacking))}. Tables and pages show them."
        ]
        if lacking
        else []
    )


def _save(figure: Figure, paths: Iterable[Path]) -> None:
    for path in paths:
        undated = {"CreationDate": None} if path.suffix == ".pdf" else None
        with atomic_write(path) as stream:
            if path.suffix == ".txt":
                stream.write(f"{figure.get_label()}\n".encode())
                continue
            figure.savefig(stream, format=path.suffix[1:], metadata=undated)
            figure.set_layout_engine("none")  # The other formats keep this layout, and its time.
