"""The subsets half of the workflow: its blocks, its stages and its summaries."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from robustpref.pipeline.keys import code_key, digest
from robustpref.pipeline.stages import DATA, Block, Half, Stage, Summary
from robustpref.pipeline.subsets_settings import GENERATOR_PARAMETERS, Dataset, Subsets

# Replicates per job. It is fixed, so that a longer sweep or more cores move no block's bounds.
BLOCK_SIZE = 25

_DIAGNOSTICS = ("fits", "chains", "terms", "left_out", "notes")


class SubsetsPlan(Half):
    name = "subsets"

    def __init__(self, subsets: Subsets, seed: int, data_dir: str, scripts: Path) -> None:
        self._subsets, self._seed, self._data_dir, self.scripts = subsets, seed, data_dir, scripts
        self._predictors = predictors(subsets, scripts)
        self.stages = _needed_by(self._predictors)
        files = [self._file_block(dataset) for dataset in subsets.datasets]
        self.blocks = {block.name: block for block in [*self._generated_blocks(), *files]}
        self.input_hashes = {block.settings["name"]: block.settings["sha256"] for block in files}

    def check_files(self) -> None:
        for block in self.blocks.values():
            if block.file and not Path(DATA.format(block=block.name)).exists():
                from robustpref.pipeline.datasets import load_trials  # Planning needs no NumPy.

                load_trials(block.file, **block.settings)

    def _generated_blocks(self) -> Iterator[Block]:
        if (sweep := self._subsets.sweep) is None:
            return
        shared = {"seed": self._seed, "test_pairs": self._subsets.test_pairs}
        key = digest(code_key(self.scripts / "generate.py"), shared)
        for cell in sweep.cells():
            folder = "{protocol}_n{n_items}_alpha{alpha}_p{p}_t{t}_r{n_preferences}".format(**cell)
            for start in range(0, sweep.replicates, BLOCK_SIZE):
                stop = min(start + BLOCK_SIZE, sweep.replicates)
                name = f"subsets/generated-{key}/{folder}/{start}-{stop - 1}"
                yield Block(name, {**cell, **shared, "start": start, "stop": stop}, self.stages)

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
        stages = [stage for stage in self.stages if stage.name != "predict_ror_true"]
        return Block(f"subsets/file-{key}/{dataset.slug}", settings, stages, path)

    def summarise(self, blocks: list[Block], root: str) -> list[Summary]:
        def summary(name: str, inputs: list[str], files: list[str], **settings: Any) -> Summary:
            script = "gather" if name in ("metrics", "diagnostics") else name
            return Summary(
                f"subsets_{name}", self.scripts / f"{script}.py", settings, inputs, files, root
            )

        def gathered(stages: list[Stage]) -> list[str]:
            return [path for block in blocks for path in block.files(stages)]

        fitting = [s for s in self.stages if s not in self._predictors and s.name != "draws"]
        selects_terms = any(stage.name.startswith("theta") for stage in self.stages)
        metrics = summary("metrics", gathered(self._predictors), ["subsets/metrics.parquet"])
        details = [f"subsets/{name}.parquet" for name in _DIAGNOSTICS]
        diagnostics = summary("diagnostics", gathered(fitting), details)

        grid = self._subsets.sweep.grid() if self._subsets.sweep else {}
        cells = [block.settings for block in blocks if not block.file]
        if not any(all(cell[name] in values for name, values in grid.items()) for cell in cells):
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
        tables = [f"tables/{name}" for name in tables]
        figures = [f"figures/{name}.{kind}" for name in figures for kind in ("pdf", "png")]
        inputs = metrics.outputs + diagnostics.outputs
        shown = {
            "grid": grid,
            "datasets": {d.slug: {"name": d.title, "credit": d.credit} for d in datasets},
        }
        return [
            metrics,
            diagnostics,
            summary("tables", inputs, tables, **shown),
            summary("figures", inputs, figures, **shown),
        ]


def predictors(subsets: Subsets, scripts: Path) -> list[Stage]:
    """The last stage of each configured method. Each stage gets only the options that it names."""

    def stage(name: str, *inputs: Stage, options: str = "", script: str = "") -> Stage:
        settings = {option: getattr(subsets, option) for option in options.split()}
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
    last = {
        "ror_true": stage("predict_ror_true"),
        "svc": stage("predict_svc", thetas[subsets.svc_theta], options="svc_c"),
        "gp": stage("predict_gp", gp, options="gp_threshold"),
    }
    for method, theta in thetas.items():
        repair = stage(f"repair_{method}", degree, theta, script="repair")
        last[method] = stage(f"predict_{method}", repair, script="predict_ror")
    own = [
        Stage(f"predict_{m.name}", scripts / "predict_own.py", m.options, own_method=m.path)
        for m in sorted(subsets.own_methods, key=lambda method: method.name)
    ]
    return [*(last[method] for method in subsets.methods), *own]


def _needed_by(stages: list[Stage]) -> list[Stage]:
    return list(dict.fromkeys(needed for stage in stages for needed in stage.lineage()))


def _varied(cells: list[Mapping[str, Any]]) -> list[str]:
    return [name for name in GENERATOR_PARAMETERS if len({cell[name] for cell in cells}) > 1]
