import re

import yaml

from robustpref.options import validated
from robustpref.pipeline.settings import Settings

from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    found = [b for p in PAGES for b in re.findall(f"```{language}\n(.*?)```", p.read_text(), re.S)]
    assert found
    return found


def test_the_python_examples_run():
    for block in blocks("python"):
        exec(block, {})


def test_the_config_examples_are_valid():
    for block in blocks("yaml"):
        assert validated(Settings, yaml.safe_load(block)) != Settings()
