"""Make a method's fitted model from its stages, and answer the test pairs."""

from robustpref.pipeline.subsets.stages import run_declared
from robustpref.subsets.experiments.answers import answer

if __name__ == "__main__":
    run_declared(answer)
