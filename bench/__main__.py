"""Times pellucid through its command line, on scenes that are generated here. Frame times are medians."""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

from . import features, files, growth, opengl, race, scenes, small, threads, viewer
from .rig import Failed, Rig

ROOT = Path(__file__).parents[1]
SUITES = {"race": race, "feature": features, "file": files, "small": small, "growth": growth, "threads": threads}
SUITES["viewer"] = viewer
CASES = {f"{suite}/{name}": case for suite, module in SUITES.items() for name, case in module.CASES.items()}


def size(text: str) -> tuple[int, int]:
    width, height = text.split("x")
    return int(width), int(height)


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python3 -m bench", description=__doc__)
    parser.epilog = "It builds the release binary, unless PELLUCID names one."
    parser.add_argument("words", nargs="*", metavar="WORD", help="run the cases whose names have one of these in them")
    parser.add_argument("--list", action="store_true", help="print the names, and run nothing")
    parser.add_argument("--quick", action="store_true", help="fewer frames, 1280x720, and none of the large inputs")
    parser.add_argument("--size", type=size, metavar="WxH", help="default: 1920x1080")
    parser.add_argument("--frames", type=int, help="default: 9")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--pictures", type=Path, metavar="FOLDER", help="save what both sides of the race draw")
    return parser


def binary() -> Path:
    if named := os.environ.get("PELLUCID"):
        return Path(named).absolute()
    subprocess.run(["cargo", "build", "--release", "--package=pellucid-cli"], cwd=ROOT, check=True)
    return ROOT / "target/release/pellucid"


def run(rig: Rig, names: list[str]) -> bool:
    """Prints a row for each case, and says whether they all ran."""
    machine = rig.turntable(rig.glb(scenes.speck))
    print(f"pellucid: {machine.simd}, {machine.threads} threads, {rig.size[0]}x{rig.size[1]}, seed {rig.seed}")
    if any(name.startswith("race/") for name in names):
        print(f"OpenGL: {opengl.driver()}")
    heading, all_ran, width = None, True, max(map(len, names))
    for name in names:
        if heading != (heading := SUITES[name.split("/")[0]].__doc__):
            print(f"\n{heading}")
        try:
            row = CASES[name](rig)
        except Failed as failure:
            row, all_ran = f"FAILED: {failure}", False
        print(f"{name:{width}}  {row}", flush=True)
    for samples, ratios in rig.ratios.items():
        print(f"race@{samples}: least {min(ratios):.2f}x, geometric mean {geometric_mean(ratios):.2f}x")
    return all_ran


def main() -> int:
    options = parser().parse_args()
    for word in options.words:
        if not any(word in name for name in CASES):
            parser().error(f"no case has {word!r} in its name: see --list")
    names = [name for name in CASES if any(word in name for word in options.words or [""])]
    if options.list:
        print(*names, sep="\n")
        return 0
    if options.pictures:
        options.pictures.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as folder:
        rig = Rig(
            binary(),
            Path(folder),
            size=options.size or ((1280, 720) if options.quick else (1920, 1080)),
            frames=options.frames or (3 if options.quick else 9),
            seed=options.seed,
            quick=options.quick,
            pictures=options.pictures,
        )
        return 0 if run(rig, names) else 1


if __name__ == "__main__":
    sys.exit(main())
