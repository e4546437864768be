"""The generated pages follow their declarations, and links lead somewhere."""

import json
import re
import subprocess

import pytest
from manual import BLOCK, PAGES, ROOT, keep_current

from pellucid import _native

SCHEMA = json.loads(_native.schema())


def test_the_reference_is_current(built):
    page = ROOT / "docs/cli.md"
    written, marker, _ = page.read_text().partition("<!-- The rest is generated: UPDATE_DOCS=1 .ci/run docs -->\n")
    assert marker
    keep_current(page, written + marker + subprocess.check_output(built["example", "reference"], text=True))


def test_the_schema_is_current():
    keep_current(
        ROOT / "schema/scene.schema.json", json.dumps(SCHEMA, indent=2, sort_keys=True, ensure_ascii=False) + "\n"
    )


def test_the_manual_names_every_key_of_scene_files():
    text = (ROOT / "docs/scene-files.md").read_text() + (ROOT / "docs/particles.md").read_text()
    tables = [table for name, table in SCHEMA["definitions"].items() if name != "RenderOptions"]
    keys = [key for table in tables for key in table.get("properties", ())]
    assert len(keys) > 100 and [key for key in keys if f"`{key}`" not in text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text())):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall("^#+ (.*)", BLOCK.sub("", target.read_text()), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings], path
