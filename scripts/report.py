"""Put every table and figure, the diagnostics, the costs and the manifest on one page."""

import json
from pathlib import Path

from robustpref.core.files import write_text
from robustpref.pipeline.engine.job import Job
from robustpref.pipeline.engine.parquet import read_parquet, warnings_of
from robustpref.pipeline.engine.places import STAMPS
from robustpref.pipeline.engine.summary import run_summary
from robustpref.pipeline.report.page import render_page


def main(job: Job) -> None:
    [page] = job.outputs
    paths = (path for path in job.inputs if path.match(f"{STAMPS}/*/*.json"))
    stamps = {path.parent.name: json.loads(path.read_bytes()) for path in paths}
    files = {half: [page.parent / name for name in names] for half, names in job.settings.items()}
    warnings = [warning for stamp in stamps.values() for warning in stamp["warnings"]]
    # A folder without its cache has no stamps.
    parquets = (path for own in files.values() for path in own if path.suffix == ".parquet")
    warnings += [warning for path in parquets for warning in warnings_of(path)]
    text = render_page(
        files,
        read_parquet,
        manifest=json.loads((page.parent / "manifest.json").read_bytes()),
        usage={name: stamp["usage"] for name, stamp in stamps.items()},
        warnings=[*dict.fromkeys(warnings)],
        templates=Path(__file__).parents[1] / "workflow" / "report",
    )
    write_text(page, text)


if __name__ == "__main__":
    run_summary(main)
