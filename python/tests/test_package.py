"""The examples, the stubs and the command."""

import json
import os
import runpy
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import pellucid
from pellucid import _native

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["example"])


def example(name):
    return runpy.run_path(ROOT / "python" / "examples" / name, run_name="__main__")


def test_the_overlay_changes_only_what_it_covers():
    photograph = np.random.default_rng(1).integers(0, 256, (120, 160, 3), np.uint8)
    Image.fromarray(photograph).save("photograph.png")
    sys.argv.append("photograph.png")
    ids = example("overlay.py")["frame"].id
    changed = (np.asarray(Image.open("overlay.png"))[..., :3] != photograph).any(axis=2)
    assert changed[ids > 0].mean() > 0.99 and 0.03 < changed.mean() < 0.4 and not changed[:10].any()


def test_the_nested_figure_has_three_closed_surfaces():
    layers = example("nested.py")["layers"]
    assert layers.id[layers[360, 360]].tolist() == [1, 2, 3, 3, 2, 1]
    assert Image.open("nested.png").size == Image.open("nested-cut.png").size == (720, 720)


def test_the_data_set_unprojects_onto_its_box():
    example("dataset.py")
    views = [np.load(path) for path in Path("dataset").glob("*.npz")]
    assert len(views) == 12 and any((view["amodal"][1] > view["visible"][1]).any() for view in views)
    for view in views:
        rows, columns = np.nonzero(view["visible"][1])
        seen = np.linalg.solve(view["K"], [columns, rows, np.ones_like(rows)]) * view["depth"][rows, columns]
        world = (seen.T - view["t"]) @ view["R"]
        np.testing.assert_allclose(np.abs(world).max(axis=1), 0.35, atol=2e-3)
        assert (view["amodal"] >= view["visible"]).all()


def test_the_command_is_installed_and_starts_without_numpy():
    subprocess.run(
        [Path(sys.executable).with_name("pellucid"), "render", "demo:cube", "--size=32x24", "-o", "a.png"], check=True
    )
    assert np.array_equal(Image.open("a.png"), pellucid.load("demo:cube").render(size=(32, 24)).color)
    subprocess.run(
        [sys.executable, "-c", "import sys, pellucid.__main__; assert 'numpy' not in sys.modules"], check=True
    )


def annotation(schema):
    kinds = {"boolean": "bool", "number": "float", "integer": "int", "string": "str", "array": "ArrayLike"}
    if "enum" in schema:
        return f"Literal{json.dumps(schema['enum'])}"
    if "anyOf" in schema:
        one = annotation(schema["anyOf"][0])
        return f"{one} | Sequence[{one}]"
    listed = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
    return " | ".join(kinds.get(kind, "dict[str, Any]") for kind in listed)


def test_the_stub_of_the_options_is_current():
    schema = json.loads(_native.schema())
    options = schema["properties"]["render"]["properties"]
    special = {"backdrop": "Any", "environment": "str | PathLike[str]"}
    stub = textwrap.dedent("""\
        # Generated from the declaration in crates/core: UPDATE_DOCS=1 pytest -k stub
        from collections.abc import Sequence
        from os import PathLike
        from typing import Any, Literal, TypedDict

        from numpy.typing import ArrayLike

        # fmt: off
        class RenderOptions(TypedDict, total=False):
    """)
    for name, option in sorted(options.items()):
        # The camera is an argument of its own.
        if name != "camera":
            stub += f"    {name.replace('-', '_')}: {special.get(name) or annotation(option)} | None\n"
            stub += f'    """{option["description"]}"""\n'
    path = ROOT / "python" / "pellucid" / "_options.pyi"
    if os.environ.get("UPDATE_DOCS"):
        path.write_text(stub)
    assert path.read_text() == stub, "with UPDATE_DOCS=1 this test rewrites it"
