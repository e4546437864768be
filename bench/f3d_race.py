"""Times the whole process from a model file to a PNG, beside F3D, and measures peak memory.

    pip install f3d numpy pillow
    python bench/f3d_race.py target/release/pellucid DATA

DATA is the folder of public models. The exit status is 1 if a target is missed.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

WIDTH, HEIGHT = 1280, 720
PUBLIC = [
    "stl/featuretype.STL",
    "obj/spider/spider.obj",
    "gltf/Fox/glTF-Binary/Fox.glb",
    "ply/horse.ply",
    "gltf/Anatomy/VH_F_Heart.glb",
    "gltf/Sofa/sofa_03_1k.gltf",
    "gltf/StainedGlassLamp/glTF-JPG-PNG/StainedGlassLamp.gltf",
    "gltf/RobotWheelAssembly/model_3.glb",
]
# For each large file: the least ratio to F3D, and its data in bytes, as 32-bit attributes and indices and 8-bit RGBA.
LARGE = {
    "10M.stl": (3, 2 * 2237**2 * 36),
    "10M.ply": (3, 2238**2 * 12 + 2 * 2237**2 * 12),
    "2M.obj": (3, 1001**2 * 12 + 2 * 1000**2 * 12),
    "2M-mapped.obj": (3, 1001**2 * 32 + 2 * 1000**2 * 12),
    "textures.gltf": (3, 8 * 2048**2 * 4),
}
SMALL_RATIO = 10
OBJ_MEGABYTES_A_SECOND = 300
MEMORY_RATIO = 3

# The library's defaults: no anti-aliasing and no ordering of transparency, which is the least work that it can do.
F3D = f"""
import sys, f3d
f3d.Engine.autoload_plugins()
engine = f3d.Engine.create_egl()
engine.window.size = {WIDTH}, {HEIGHT}
engine.scene.add(sys.argv[1])
engine.window.render_to_image().save(sys.argv[2])
"""


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int


def run(command: list[str]) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - start, usage.ru_maxrss * 1024)


def race(commands: list[list[str]], runs: int) -> list[Cost]:
    """The median time and greatest memory of each command. They take turns, after one run to fill the caches."""
    rounds = [[run(command) for command in commands] for _ in range(runs + 1)][1:]
    return [
        Cost(statistics.median(cost.seconds for cost in costs), max(cost.peak_bytes for cost in costs))
        for costs in zip(*rounds, strict=True)
    ]


def measure(pellucid: str, model: Path, folder: Path, runs: int) -> list[str]:
    """Prints a model's row, and lists the targets that it misses."""
    render = [pellucid, "render", str(model), "--size", f"{WIDTH}x{HEIGHT}", "-o", str(folder / "pellucid.png")]
    ours, theirs = race([render, [sys.executable, "-c", F3D, str(model), str(folder / "f3d.png")]], runs)
    least, data = LARGE.get(model.name, (SMALL_RATIO, 0))
    ratio, notes, misses = theirs.seconds / ours.seconds, [], []
    if ratio < least:
        misses.append(f"{ratio:.1f} times as fast as F3D, not {least}")
    if data:
        share = (ours.peak_bytes - 4 * WIDTH * HEIGHT) / data
        notes.append(f"memory {share:.1f}x the data")
        if share >= MEMORY_RATIO:
            misses.append(notes[-1])
    if data and model.suffix == ".obj":
        speed = model.stat().st_size / 1e6 / race([[pellucid, "info", str(model)]], runs)[0].seconds
        notes.append(f"read at {speed:.0f} MB/s")
        if speed < OBJ_MEGABYTES_A_SECOND:
            misses.append(notes[-1])
    times = f"{ours.seconds * 1e3:,.0f} | {theirs.seconds * 1e3:,.0f} | {ratio:.1f}x"
    memory = f"{ours.peak_bytes / 1e6:,.0f} | {theirs.peak_bytes / 1e6:,.0f}"
    print(f"| {model.name} | {times} | {memory} | {'; '.join(notes)} |", flush=True)
    return [f"{model.name}: {miss}" for miss in misses]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pellucid", help="the command, built with --release")
    parser.add_argument("data", type=Path, help="the folder of public models")
    parser.add_argument("--only", default="", help="only the models whose paths hold this text")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the large files between calls")
    arguments = parser.parse_args()
    misses = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        models = [arguments.data / name for name in PUBLIC] + [folder / name for name in LARGE]
        print("| Model | pellucid, ms | F3D, ms | Ratio | pellucid, MB | F3D, MB | |\n|---|--:|--:|--:|--:|--:|---|")
        for model in (model for model in models if arguments.only in str(model)):
            if model.name in LARGE and not model.exists():
                # In a process of its own, because a child's peak memory starts from its parent's.
                run([sys.executable, str(Path(__file__).with_name("large_files.py")), str(model)])
            misses += measure(arguments.pellucid, model, folder, arguments.runs)
    for miss in misses:
        print(f"missed: {miss}", file=sys.stderr)
    return bool(misses)


if __name__ == "__main__":
    sys.exit(main())
