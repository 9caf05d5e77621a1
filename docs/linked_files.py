"""An MkDocs hook. A file of the checkout that a page links to becomes a page of the site."""

import re
from pathlib import Path

from mkdocs.structure.files import File, InclusionLevel

ROOT = Path(__file__).parents[1]
LINK = re.compile(r"\]\(\.\./([^)#]+)\)")


def on_files(files, config):
    pages = files.documentation_pages()
    for name in sorted({name for page in pages for name in LINK.findall(page.content_string)}):
        if (path := ROOT / name).is_file():  # Otherwise the build reports a broken link.
            text = f"# `{name}`\n\n````{path.suffix[1:]}\n{path.read_text('utf-8')}````\n"
            unlisted = InclusionLevel.NOT_IN_NAV
            files.append(
                File.generated(config, f"source/{name}.md", content=text, inclusion=unlisted)
            )
    return files


def on_page_markdown(markdown, **_):
    return LINK.sub(r"](source/\1.md)", markdown)
