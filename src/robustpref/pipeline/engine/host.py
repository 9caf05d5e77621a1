"""What this workflow asks of Snakemake, whatever profile or other workflow is around it."""

from collections.abc import Callable
from typing import Any

from robustpref.core.errors import InputError
from robustpref.pipeline.engine.places import CACHE, RESULTS, STAMPS

_lent: set[str] = set()


def refuse_moved_paths(workflow: Any) -> None:
    moved = workflow.modifier.path_modifier.replace_prefix
    if any(moved(f"{folder}/") != f"{folder}/" for folder in (RESULTS, CACHE)):
        raise InputError(
            f"the module writes in {RESULTS}/, so it takes no prefix or replace_prefix. "
            "For a folder of its own, set experiment in its config"
        )


def make_resumable(workflow: Any) -> None:
    """Do for our rules what our profile does, and leave an importing workflow's rules as they are.

    Snakemake's lock outlives a killed run, so it gives way to ours. And its records must not rerun
    a job whose files exist: it would then skip all that lies beyond that job's ancient outputs.
    """

    def unlock() -> None:
        workflow.execution_settings.lock = False

    def disregard_records() -> None:
        records = workflow.persistence
        for change in ("params", "input", "code", "software_stack"):
            _answer_for_our_jobs(records, f"{change}_changed", list)
        _answer_for_our_jobs(records, "incomplete", _nothing)

    _before(workflow, "execute", unlock)
    _before(workflow, "_build_dag", disregard_records)


def lend_handlers(workflow: Any, experiment: str) -> None:
    """Snakemake calls only the importing workflow's handlers. Without ours, nothing would lock the
    folder, and another config's tables could pass for this one's."""
    if experiment in _lent:  # Each `use rule` statement reads the Snakefile anew.
        return
    _lent.add(experiment)
    start, success, error = (workflow.globals[name] for name in ("onstart", "onsuccess", "onerror"))

    def lend() -> None:
        their_start, their_success = workflow._onstart, workflow._onsuccess
        their_error = workflow._onerror
        workflow._onerror = lambda log: (error(), their_error(log))
        workflow._onstart = lambda log: (start(), their_start(log))
        workflow._onsuccess = lambda log: (success(), their_success(log))

    _before(workflow, "execute", lend)


def _before(workflow: Any, step: str, prepare: Callable[[], None]) -> None:
    """While a Snakefile is read, the run's settings and an importer's handlers are yet to come."""
    usual = getattr(workflow, step)

    def prepared(*arguments: Any, **named: Any) -> Any:
        prepare()
        return usual(*arguments, **named)

    setattr(workflow, step, prepared)


def _answer_for_our_jobs(records: Any, question: str, answer: Callable[[], object]) -> None:
    usual = getattr(records, question)

    def answering(job: Any, *arguments: Any, **named: Any) -> object:
        ours = any(path.startswith(f"{CACHE}/") or f"/{STAMPS}/" in path for path in job.output)
        return answer() if ours else usual(job, *arguments, **named)

    setattr(records, question, answering)


async def _nothing() -> list[str]:
    return []
