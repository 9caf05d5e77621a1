"""The rules in each of the groups by which profiles/slurm/config.yaml sizes its jobs."""

from robustpref.rankings.names import ABSTENTIONS, RANKERS
from robustpref.subsets.methods import METHODS


def rules_in(group: str) -> list[str]:
    groups: dict[str, str] = {
        stage.name: stage.group for method in METHODS.values() for stage in method.stages()
    }
    groups |= {f"fit_{name}": ranker.group for name, ranker in RANKERS.items()}
    groups |= {f"cut_{name}_{how}": "medium" for name in RANKERS for how in ABSTENTIONS}
    return [rule for rule in groups if groups[rule] == group]
