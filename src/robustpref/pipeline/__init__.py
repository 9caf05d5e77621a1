"""What the Snakemake workflow needs: settings, cache keys and stage files."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the workflow. An editable install uses its checkout.
WORKFLOW = _PACKAGE / "_workflow" if (_PACKAGE / "_workflow").is_dir() else _PACKAGE.parents[1]
SNAKEFILE = str(WORKFLOW / "Snakefile")  # For a `module` statement.
