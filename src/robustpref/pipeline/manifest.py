"""A run's manifest as the config of another."""

import sys
from collections.abc import Mapping
from typing import Any

from robustpref.core.errors import InputError
from robustpref.pipeline.plan import Plan

_KEYS = "format_version partial settings inputs code summaries drawings report versions"


def refuse_if_newer(manifest: Mapping[str, Any]) -> None:
    from robustpref.pipeline.engine.store import FORMAT_VERSION  # Most plans need no NumPy.

    if manifest["format_version"] != FORMAT_VERSION:
        raise InputError("the manifest was written by a newer robustpref. Upgrade to read it")


def take_manifest(config: dict[str, Any]) -> dict[str, Any]:
    """If Snakemake was given one, leave its settings in the config, under any that were given
    beside it, and return it."""
    from snakemake.utils import update_config

    if not {"format_version", "settings"} <= config.keys():
        return {}
    manifest = {key: config.pop(key) for key in _KEYS.split() if key in config}
    refuse_if_newer(manifest)
    update_config(manifest["settings"], config)
    config.update(manifest["settings"])
    return manifest


def warn_of_other_inputs(manifest: Mapping[str, Any], plan: Plan) -> None:
    for half in plan.halves:
        for name, sha256 in manifest.get("inputs", {}).get(half.name, {}).items():
            if half.input_hashes.get(name, sha256) != sha256:
                said = f"Warning: the file of {name} has changed since the manifest's run."
                print(said, file=sys.stderr)
