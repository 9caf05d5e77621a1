"""A command's parser. The flags that describe a file load pydantic, so they are added last."""

from argparse import ArgumentParser
from typing import Any

from robustpref.readers.flags import add_flags


class Command(ArgumentParser):
    halves: tuple[str, ...] = ()  # Those whose files it reads: bundles, labels, or both.
    only: tuple[str, ...] = ()  # If it takes just some of their options, and needs none of them.

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        has_flags = any(word.startswith("-") and word != "--json" for word in args or ())
        if self.halves and (has_flags or not self.only):
            add_flags(self, self.halves, self.only)
        return super().parse_known_args(args, namespace)
