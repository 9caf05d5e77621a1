"""Run a stage that robustpref.subsets.methods declares, such as the Gaussian process."""

from robustpref.pipeline.subsets.stages import run_declared

if __name__ == "__main__":
    run_declared()
