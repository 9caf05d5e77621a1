"""What this workflow asks of Snakemake, whatever profile or other workflow is around it."""

from collections.abc import Callable
from typing import Any

from robustpref.errors import InputError
from robustpref.pipeline.engine.places import CACHE, RESULTS

_lent: set[str] = set()


def refuse_moved_paths(workflow: Any) -> None:
    moved = workflow.modifier.path_modifier.replace_prefix
    if any(moved(f"{folder}/") != f"{folder}/" for folder in (RESULTS, CACHE)):
        raise InputError(
            f"the module writes in {RESULTS}/, so it takes no prefix or replace_prefix. "
            "For a folder of its own, set experiment in its config"
        )


def make_resumable(workflow: Any) -> None:
    """Snakemake's lock, which outlives a killed run, gives way to ours, and unfinished jobs run
    again. Unlike the rest of our profile, both are safe for an importing workflow's rules too."""

    def settle() -> None:
        workflow.execution_settings.lock = False
        workflow.dag_settings.force_incomplete = True

    _before_executing(workflow, settle)


def lend_handlers(workflow: Any, experiment: str) -> None:
    """Snakemake calls only the importing workflow's handlers. Without ours, nothing would lock the
    folder, and another config's tables could pass for this one's."""
    if experiment in _lent:  # Each `use rule` statement reads the Snakefile anew.
        return
    _lent.add(experiment)
    start, success = workflow.globals["onstart"], workflow.globals["onsuccess"]

    def lend() -> None:
        their_start, their_success = workflow._onstart, workflow._onsuccess
        workflow._onstart = lambda log: (start(), their_start(log))
        workflow._onsuccess = lambda log: (success(), their_success(log))

    _before_executing(workflow, lend)


def _before_executing(workflow: Any, prepare: Callable[[], None]) -> None:
    """While a Snakefile is read, the run's settings and an importer's handlers are yet to come."""
    execute = workflow.execute

    def prepared(*arguments: Any, **named: Any) -> Any:
        prepare()
        return execute(*arguments, **named)

    workflow.execute = prepared
