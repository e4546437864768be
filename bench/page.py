"""Writes a run's results between the marks of the performance page and the README, and draws the plot."""

import os
import re
import subprocess
from importlib.metadata import version
from pathlib import Path

from . import opengl, plot
from .figures import MEAN, Figure, Table
from .rig import Rig, Timing


def some(suite: str, names: str) -> list[str]:
    return [f"{suite}/{name}" for name in names.split()]


# The published cases, as patterns.
CASES = [
    *some("race", "*"),
    *some("model", "*"),
    *some("vtk", "veils mist grove heart climber flowers"),
    *some("feature", "plain opaque cut-out samples-16 method-as-drawn method-sorted-faces blend-add blend-multiply"),
    *some("feature", "glass maps-and-environment edges section-caps skinning output-depth output-layers"),
    *some("feature", "lines points particles-billboards"),
    *some("through", "plain glass"),
    *some("growth", "*"),
    *some("threads", "veils mist knots swarm knots-in-one-tile 10000-*"),
    *some("small", "fixed-cost 10000-triangles demo-crossing demo-fountain particle-step"),
    *some("file", "load-glb load-obj load-stl load-ply load-png load-jpg"),
    *some("file", "write-png write-jpg write-exr write-gif* write-mp4* npy-layers"),
    *some("f3d", "bracket heart sofa lamp 10M.* 2M-mapped.obj textures.glb"),
    *some("python", "224x224 640x480 1920x1080 import* call*"),
    *some("viewer", "demo-crossing demo-fountain million*"),
]


def machine(rig: Rig, used: Timing) -> str:
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or [os.uname().machine]
    gibibytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    rust = subprocess.run(["rustc", "--version"], capture_output=True, text=True, check=True).stdout.split()[1]
    peers = ", ".join(f"{name} {version(name)}" for name in ("VTK", "PyVista", "pyrender", "F3D"))
    facts = {
        "Machine": f"{processor[0]}, {used.threads} threads, {used.simd.upper()}, {gibibytes:.0f} GiB, Rust {rust}",
        "OpenGL": opengl.driver(),
        "Peers": peers,
        "Frames": f"{rig.size[0]}x{rig.size[1]}, the median of {rig.frames}, seed {rig.seed}",
    }
    return "\n".join(f"- {name}: {fact}" for name, fact in facts.items())


def cell(figure: Figure | None) -> str:
    return "" if figure is None else f"{figure} †" if figure.missed() else str(figure)


def markdown(table: Table) -> str:
    # The fullest row sets the order of the columns.
    headings = list({heading: None for row in sorted(table.values(), key=len, reverse=True) for heading in row})
    rows = [["", *headings]]
    for name, row in table.items():
        rows.append([f"**{name}**" if name == MEAN else name, *(cell(row.get(heading)) for heading in headings)])
    head, *body = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([head, "|---|" + "--:|" * len(headings), *body])


def headline(race: Table, model: Table, used: Timing) -> str:
    def ratios(table: Table, heading: str) -> str:
        least = min((row[heading] for row in table.values()), key=lambda figure: figure.value)
        return f"{table[MEAN][heading]} | {least}"

    rows = {
        "Generated scenes, 4 samples (the default)": ratios(race, "Ratio, 4 samples"),
        "Generated scenes, 1 sample": ratios(race, "Ratio, 1 sample"),
        "Real models at opacity 0.3, 4 samples": ratios(model, "Ratio, same"),
    }
    head = f"| Speed over llvmpipe's unsorted blending, on {used.threads} {used.simd.upper()} cores | Mean | Least |"
    return "\n".join([head, "|---|--:|--:|", *(f"| {name} | {cells} |" for name, cells in rows.items())])


def fill(path: Path, contents: dict[str, str]) -> None:
    text = path.read_text()
    for name, content in contents.items():
        before, rest = text.split(f"<!-- {name} -->\n")
        text = f"{before}<!-- {name} -->\n{content}\n\n{rest[rest.index('<!-- end -->') :]}"
    path.write_text(text)


def rewrite(root: Path, tables: dict[str, Table], machine: str, used: Timing) -> None:
    """A suite that was not run keeps what it had."""
    written = {name: markdown(table) for name, table in tables.items() if table}
    fill(root / "docs/performance.md", written | {"machine": machine})
    race, model = tables["race"], tables["model"]
    if MEAN in race and MEAN in model:
        panels = {"Generated scenes": (race, "Ratio, 4 samples"), "Real models": (model, "Ratio, same")}
        (root / "docs/pictures/performance.svg").write_text(plot.ratios(panels))
        fill(root / "README.md", {"headline": headline(race, model, used)})
