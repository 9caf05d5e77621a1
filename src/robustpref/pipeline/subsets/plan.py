"""The subsets half of the workflow: its blocks, its stages and its summaries."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from robustpref.options import BAYESIAN
from robustpref.pipeline.engine.keys import code_key, digest
from robustpref.pipeline.engine.stages import DATA, Block, Half, Stage, Summary
from robustpref.pipeline.subsets.settings import GENERATOR_PARAMETERS, Dataset, Subsets

# Replicates per job. It is fixed, so that a longer sweep or more cores move no block's bounds.
BLOCK_SIZE = 25

_FOLDER = "{protocol}_n{n_items}_alpha{alpha}_p{p}_t{t}_noise{noise}_r{n_preferences}"
_DIAGNOSTICS = ("fits", "chains", "terms", "left_out", "notes", "recovery")
_WITH_TERMS = ("theta", "posterior", "lasso")


class SubsetsPlan(Half):
    name = "subsets"

    def __init__(self, subsets: Subsets, seed: int, data_dir: str, scripts: Path) -> None:
        self._subsets, self._seed, self._data_dir, self.scripts = subsets, seed, data_dir, scripts
        self._predictors = predictors(subsets, scripts)
        self._method_stages = _needed_by(self._predictors)
        self._interviews = interviews(subsets, scripts)
        self.stages = self._method_stages + self._interviews
        files = [self._file_block(dataset) for dataset in subsets.datasets]
        self.blocks = {block.name: block for block in [*self._generated_blocks(), *files]}
        self.input_hashes = {block.settings["name"]: block.settings["sha256"] for block in files}

    def check_files(self) -> None:
        for block in self.blocks.values():
            if block.file and not Path(DATA.format(block=block.name)).exists():
                from robustpref.pipeline.subsets.datasets import (
                    load_trials,  # Planning needs no NumPy.
                )

                lists_pairs = bool({*self._subsets.methods} - {*BAYESIAN})
                load_trials(block.file, **block.settings, lists_pairs=lists_pairs)

    def _generated_blocks(self) -> Iterator[Block]:
        if (sweep := self._subsets.sweep) is None:
            return
        shared = {"seed": self._seed, "test_pairs": self._subsets.test_pairs}
        key = digest(code_key(self.scripts / "generate.py"), shared)
        grid = sweep.grid()
        for cell in sweep.cells():
            folder = _FOLDER.format(**cell)
            # An interview makes its own preferences, so one size of each plain setting will do.
            interviewed = _on(grid, cell) and cell["n_preferences"] == max(sweep.n_preferences)
            stages = self.stages if interviewed else self._method_stages
            for start in range(0, sweep.replicates, BLOCK_SIZE):
                stop = min(start + BLOCK_SIZE, sweep.replicates)
                name = f"subsets/generated-{key}/{folder}/{start}-{stop - 1}"
                yield Block(name, {**cell, **shared, "start": start, "stop": stop}, stages)

    def _file_block(self, dataset: Dataset) -> Block:
        path, sha256 = dataset.locate(self._data_dir)
        settings = {
            "sha256": sha256,
            "layout": dataset.layout,
            "name": dataset.title,
            "folds": dataset.folds,
            "seed": self._seed,
        }
        key = digest(code_key(self.scripts / "load.py"), settings)
        stages = [stage for stage in self._method_stages if stage.name != "predict_ror_true"]
        return Block(f"subsets/file-{key}/{dataset.slug}", settings, stages, path)

    def summarise(self, blocks: list[Block], root: str) -> list[Summary]:
        def summary(name: str, inputs: list[str], files: list[str], **settings: Any) -> Summary:
            script = "gather" if name in ("metrics", "diagnostics", "curves") else name
            return Summary(
                f"subsets_{name}", self.scripts / f"{script}.py", settings, inputs, files, root
            )

        def gathered(stages: list[Stage]) -> list[str]:
            return [path for block in blocks for path in block.files(stages)]

        fitting = [
            s for s in self._method_stages if s not in self._predictors and s.name != "draws"
        ]
        selects_terms = any(stage.name.startswith(_WITH_TERMS) for stage in self.stages)
        metrics = summary("metrics", gathered(self._predictors), ["subsets/metrics.parquet"])
        details = [f"subsets/{name}.parquet" for name in _DIAGNOSTICS]
        diagnostics = summary("diagnostics", gathered(fitting), details)

        grid = self._subsets.sweep.grid() if self._subsets.sweep else {}
        cells = [block.settings for block in blocks if not block.file]
        if not any(_on(grid, cell) for cell in cells):
            grid = {}
        read = {block.settings["name"] for block in blocks if block.file}
        datasets = [dataset for dataset in self._subsets.datasets if dataset.title in read]
        tables, figures = [], []
        if grid:
            tables += ["table2.csv", "table2.tex", "table3.csv", "table3.tex"]
            figures += ["figure1", "figure2", *(f"sweep_{name}" for name in _varied(cells))]
        if datasets:
            tables += ["datasets.csv", "datasets.tex", "left_out.csv", "notes.csv"]
            figures += ["datasets"]
        if datasets and selects_terms:
            tables += ["interactions.csv", "interactions.tex"]
            figures += [f"interactions_{dataset.slug}" for dataset in datasets]
        gatherings = [metrics, diagnostics]
        compares = "sparse" in self._subsets.methods
        interviewed = any(stage in block.stages for block in blocks for stage in self._interviews)
        if compares or interviewed:
            files = ["subsets/curves.parquet", "subsets/elicitation.parquet"]
            gatherings += [summary("curves", gathered(self._predictors + self._interviews), files)]
        if compares:
            tables += ["comparison.csv", "comparison.tex"]
        if compares and grid:
            tables += ["calibration.csv", "calibration.tex", "recovery.csv"]
            figures += ["comparison", "coverage", "calibration", "recovery"]
        if interviewed:
            tables += ["elicitation.csv"]
            figures += ["elicitation"]
        tables = [f"tables/{name}" for name in tables]
        figures = [f"figures/{name}.{kind}" for name in figures for kind in ("pdf", "png")]
        inputs = [path for gathering in gatherings for path in gathering.outputs]
        shown = {
            "grid": grid,
            "datasets": {d.slug: {"name": d.title, "credit": d.credit} for d in datasets},
        }
        return [
            *gatherings,
            summary("tables", inputs, tables, **shown),
            summary("figures", inputs, figures, **shown),
        ]


def predictors(subsets: Subsets, scripts: Path) -> list[Stage]:
    """The last stage of each configured method. Each stage gets only the options that it names."""

    def stage(
        name: str, *inputs: Stage, options: str = "", script: str = "", **fixed: Any
    ) -> Stage:
        settings = {option: getattr(subsets, option) for option in options.split()} | fixed
        return Stage(name, scripts / f"{script or name}.py", settings, inputs)

    gp = stage("gp", options="gp_noises gp_kernels")
    degree = stage("degree", gp, options="max_terms")
    weights = stage("weights", gp, degree)
    draws = stage("draws", weights, options="function_draws weight_draws epsilon")
    thetas = {
        "ror_map": stage("theta_ror_map", weights, draws, options="gamma burn_in steps"),
        "ror_analytic": stage(
            "theta_ror_analytic",
            weights,
            options="epsilon gamma analytic_burn_in analytic_steps analytic_fixed_scale",
        ),
        "ror_degree": degree,
    }
    lasso = stage("lasso", options="max_terms")
    repairing = "repair repair_seconds" if subsets.repair == "optimal" else "repair"
    last = {
        "ror_true": stage("predict_ror_true", gp, options=f"{repairing} mistakes"),
        "lasso": stage("predict_lasso", lasso, options="lasso_threshold"),
        "svc": stage("predict_svc", thetas[subsets.svc_theta], options="svc_c"),
        "gp": stage("predict_gp", gp, options="gp_threshold"),
    }
    for method, theta in thetas.items():
        repair = stage(f"repair_{method}", degree, theta, script="repair", options=repairing)
        last[method] = stage(f"predict_{method}", repair, script="predict_ror", options="mistakes")
    [on_degree] = last["ror_degree"].inputs
    simplest = stage("simplest", on_degree, options="simplest_proofs")
    last["ror_simplest"] = stage("predict_ror_simplest", on_degree, simplest, options="mistakes")
    for method in BAYESIAN:
        posterior = stage(
            f"posterior_{method}",
            script="posterior",
            options="sparse_chains sparse_sweeps",
            interactions=method == "sparse",
        )
        last[method] = stage(
            f"predict_{method}",
            posterior,
            script="predict_posterior",
            options="max_error min_difference",
        )
    own = [
        Stage(f"predict_{m.name}", scripts / "predict_own.py", m.options, own_method=m.path)
        for m in sorted(subsets.own_methods, key=lambda method: method.name)
    ]
    return [*(last[method] for method in subsets.methods), *own]


def interviews(subsets: Subsets, scripts: Path) -> list[Stage]:
    if subsets.elicitation is None:
        return []
    settings = subsets.elicitation.model_dump()
    return [
        Stage(f"elicit_{how}", scripts / "elicit.py", settings | {"chosen": how == "chosen"})
        for how in ("chosen", "random")
    ]


def _on(grid: Mapping[str, list[Any]], cell: Mapping[str, Any]) -> bool:
    return all(cell[name] in values for name, values in grid.items())


def _needed_by(stages: list[Stage]) -> list[Stage]:
    return list(dict.fromkeys(needed for stage in stages for needed in stage.lineage()))


def _varied(cells: list[Mapping[str, Any]]) -> list[str]:
    return [name for name in GENERATOR_PARAMETERS if len({cell[name] for cell in cells}) > 1]
