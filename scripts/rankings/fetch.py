"""Read a benchmark's file from data_dir, downloading it first if need be."""

from robustpref.pipeline.engine.downloads import obtain
from robustpref.pipeline.engine.job import Job, run_job
from robustpref.pipeline.engine.store import save
from robustpref.pipeline.rankings.catalogue import BENCHMARK_SOURCE
from robustpref.pipeline.rankings.tasks import load_task


def main(job: Job) -> None:
    name, sha256 = job.settings["name"], job.settings["sha256"]
    path = obtain(job.inputs[0], f"{name}.txt", sha256, BENCHMARK_SOURCE)
    save(job.outputs[0], [load_task(path, **job.settings)])


if __name__ == "__main__":
    run_job(main)
