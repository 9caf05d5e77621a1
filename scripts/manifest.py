"""Write down the settings, the inputs' hashes, the code's keys and the installed versions."""

import json
import platform
import re
from importlib.metadata import requires, version

from robustpref.core.files import write_text
from robustpref.pipeline.engine.job import Job
from robustpref.pipeline.engine.store import FORMAT_VERSION
from robustpref.pipeline.engine.summary import run_summary


def main(job: Job) -> None:
    needed = [
        re.split(r"[^\w-]", line)[0] for line in requires("robustpref") or () if ";" not in line
    ]
    versions = {name: version(name) for name in ["robustpref", *needed]}
    manifest = {
        "format_version": FORMAT_VERSION,
        "partial": job.partial or False,
        **job.settings,
        "versions": {"python": platform.python_version(), **versions},
    }
    write_text(job.outputs[0], json.dumps(manifest, indent=2, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    run_summary(main)
