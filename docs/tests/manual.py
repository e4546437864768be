"""The pages of the manual, and what they show."""

import os
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PICTURES = ROOT / "docs/pictures"
#: A fenced block's language and text.
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)

UPDATING = bool(os.environ.get("UPDATE_DOCS"))
REMEDY = "out of date; `UPDATE_DOCS=1 .ci/run docs` makes it again"


def keep_current(path, text):
    """Checks that a file holds a text, or makes it so."""
    if UPDATING:
        path.write_text(text)
    assert path.read_text() == text, f"{path.name} is {REMEDY}"
