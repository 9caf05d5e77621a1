"""Put every table and figure, the diagnostics, the costs and the manifest on one page."""

import json
from pathlib import Path

from robustpref.files import write_text
from robustpref.pipeline.engine.job import Job
from robustpref.pipeline.engine.parquet import read_parquet
from robustpref.pipeline.engine.places import STAMPS
from robustpref.pipeline.engine.summary import run_summary
from robustpref.report.page import render_page


def main(job: Job) -> None:
    [page] = job.outputs
    stamps = [path for path in job.inputs if path.match(f"{STAMPS}/*/*.json")]
    text = render_page(
        {half: [page.parent / name for name in names] for half, names in job.settings.items()},
        read_parquet,
        manifest=json.loads((page.parent / "manifest.json").read_bytes()),
        stamps={path.parent.name: json.loads(path.read_bytes()) for path in stamps},
        templates=Path(__file__).parents[1] / "workflow" / "report",
    )
    write_text(page, text)


if __name__ == "__main__":
    run_summary(main)
