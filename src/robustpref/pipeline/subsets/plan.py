"""The subsets half of the workflow: its stages, and the blocks that they run on."""

from collections.abc import Iterator
from pathlib import Path

from robustpref.pipeline.engine.keys import code_key, digest
from robustpref.pipeline.engine.stages import DATA, Block, Half, Stage, Summary
from robustpref.pipeline.subsets.settings import Cell, Dataset, Subsets, Sweep
from robustpref.pipeline.subsets.summaries import summaries
from robustpref.subsets import declarations
from robustpref.subsets.experiments.parameters import PARAMETERS

# Replicates per job. It is fixed, so that a longer sweep or more cores move no block's bounds.
BLOCK_SIZE = 25
_ELICIT = "robustpref.subsets.experiments.elicitation:elicit"


class SubsetsPlan(Half):
    name = "subsets"

    def __init__(self, subsets: Subsets, seed: int, data_dir: str, scripts: Path) -> None:
        self._subsets, self._seed, self._data_dir, self.scripts = subsets, seed, data_dir, scripts
        self._method_stages = [*self._declared_stages(), *self._own_stages()]
        self.stages = [*self._method_stages, *self._interviews()]
        generated = self._generated_blocks(subsets.sweep) if subsets.sweep else ()
        files = [self._file_block(dataset) for dataset in subsets.datasets]
        self.blocks = {block.name: block for block in [*generated, *files]}
        self.input_hashes = {
            block.settings["name"] + part: sha256
            for block in files
            for part, sha256 in zip(("", " (profiles)"), block.settings["hashes"], strict=False)
        }

    def summarise(self, blocks: list[Block], root: str) -> list[Summary]:
        return summaries(self._subsets, self.stages, blocks, self.scripts, root)

    def check_files(self) -> None:
        for block in self.blocks.values():
            if block.sources and not Path(DATA.format(block=block.name)).exists():
                # Planning needs no NumPy.
                from robustpref.pipeline.subsets.datasets import load_trials

                load_trials(block.sources, **block.settings, lists_pairs=self._subsets.lists_pairs)

    def readings(self) -> Iterator[tuple[str, list[str]]]:
        from robustpref.pipeline.subsets.datasets import read_dataset
        from robustpref.readers.check import of_bundles

        for block in (block for block in self.blocks.values() if block.sources):
            file = read_dataset(block.sources, block.settings["hashes"], block.settings["layout"])
            yield block.settings["name"], of_bundles(file).lines()

    def _declared_stages(self) -> list[Stage]:
        """Each gets only the options that it names, and methods that share one run it once."""
        options, planned = dict(self._subsets), dict[declarations.Stage, Stage]()
        for method in self._subsets.declared:
            for stage in (each for each in method.stages(options) if each not in planned):
                earlier = stage.inputs(options)
                script = self.scripts / ("predict.py" if stage is method.last else "learn.py")
                settings = {"inputs": [*earlier], "values": stage.values(options)}
                inputs = [planned[each] for each in earlier.values()]
                planned[stage] = Stage(stage.name, script, settings, inputs, stage.function)
        return [*planned.values()]

    def _own_stages(self) -> Iterator[Stage]:
        script = self.scripts / "predict_own.py"
        for method in sorted(self._subsets.own_methods, key=lambda method: method.name):
            yield Stage(f"predict_{method.name}", script, method.options, own_method=method.path)

    def _interviews(self) -> Iterator[Stage]:
        if elicitation := self._subsets.elicitation:
            for how in ("chosen", "random"):
                values = elicitation.model_dump() | {"chosen": how == "chosen"}
                settings = {"inputs": [], "values": values}
                yield Stage(f"elicit_{how}", self.scripts / "learn.py", settings, function=_ELICIT)

    def _generated_blocks(self, sweep: Sweep) -> Iterator[Block]:
        shared = {"seed": self._seed, "test_pairs": self._subsets.test_pairs}
        key = digest(code_key(self.scripts / "generate.py"), shared)
        for cell in sweep.cells():
            # An interview makes its own preferences, so one size of each plain setting will do.
            interviewed = sweep.is_plain(cell) and cell["n_preferences"] == max(sweep.n_preferences)
            stages = self.stages if interviewed else self._method_stages
            for start in range(0, sweep.replicates, BLOCK_SIZE):
                stop = min(start + BLOCK_SIZE, sweep.replicates)
                name = f"subsets/generated-{key}/{_folder(cell)}/{start}-{stop - 1}"
                yield Block(name, {**cell, **shared, "start": start, "stop": stop}, stages)

    def _file_block(self, dataset: Dataset) -> Block:
        files = filter(None, [dataset.file, dataset.profiles])
        paths, hashes = zip(*(dataset.locate(self._data_dir, file) for file in files), strict=True)
        settings = {
            "hashes": hashes,
            "layout": dataset.layout,
            "name": dataset.title,
            "folds": dataset.folds,
            "training_rows": dataset.training_rows,
            "hold_out": self._subsets.hold_out(dataset),
            "last_tasks": dataset.last_tasks,
            "seed": self._seed,
        }
        key = digest(code_key(self.scripts / "load.py"), settings)
        skipped = {method.last.name for method in self._subsets.declared if method.needs_truth}
        stages = [stage for stage in self._method_stages if stage.name not in skipped]
        return Block(f"subsets/file-{key}/{dataset.slug}", settings, stages, paths)


def _folder(cell: Cell) -> str:
    """Such as pairs_n8_alpha0.1_p0.1_t12_noise0.0_judges1_differ0.0_r50."""
    values = (f"{PARAMETERS[name].short}{cell[name]}" for name in cell if name in PARAMETERS)
    return "_".join([cell["protocol"], *values])
