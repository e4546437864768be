"""Times pellucid beside its peers, and says which figures miss their targets."""

import argparse
import os
import shutil
import subprocess
import sys
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from . import f3d, features, files, growth, models, page, python, race, scenes, small, threads, through, viewer, vtk
from .figures import MEAN, Table, line, means
from .rig import Case, Rig, Skipped

ROOT = Path(__file__).parents[1]
MODULES = [race, models, vtk, features, through, growth, threads, small, files, f3d, python, viewer]
# A module's first line starts with the name of its suite.
SUITES = {str(module.__doc__).split(":")[0]: module for module in MODULES}
CASES: dict[str, Case] = {
    f"{suite}/{name}": case for suite, module in SUITES.items() for name, case in module.CASES.items()
}
BUILD = "cargo build --release -p pellucid-cli -p pellucid -p pellucid-particles -p pellucid-python"
BUILD += " --features pellucid-python/extension --lib --bins --examples"


def size(text: str) -> tuple[int, int]:
    width, height = text.split("x")
    return int(width), int(height)


def absolute(text: str) -> Path:
    return Path(text).absolute()


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python3 -m bench", description=__doc__)
    parser.epilog = (
        "It builds the command, the examples and the Python package. If PELLUCID names a command, it uses that, the"
        " examples beside it and the installed package. The exit status is 1 if a case fails, but not for a miss."
    )
    parser.add_argument("words", nargs="*", metavar="WORD", help="run the cases whose names have one of these in them")
    parser.add_argument("--list", action="store_true", help="print the names, and run nothing")
    parser.add_argument("--publish", action="store_true", help="run the cases of docs/performance.md, and rewrite it")
    parser.add_argument("--data", type=absolute, metavar="FOLDER", help="the public models; see real.py")
    parser.add_argument("--model", type=absolute, action="append", default=[], metavar="FILE", help="race this one")
    parser.add_argument("--quick", action="store_true", help="fewer frames, 1280x720, and none of the large inputs")
    parser.add_argument("--size", type=size, metavar="WxH", help="default: 1920x1080")
    parser.add_argument("--frames", type=int, help="default: 5")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--pictures", type=absolute, metavar="FOLDER", help="save what both sides of each race draw")
    parser.add_argument("--keep", type=absolute, metavar="FOLDER", help="keep the generated inputs here between runs")
    return parser


def build(folder: Path) -> Path:
    """Gives the command, and puts this checkout's Python package first on the path."""
    subprocess.run(BUILD.split(), cwd=ROOT, check=True)
    built, package = ROOT / "target/release", folder / "python/pellucid"
    shutil.copytree(ROOT / "python/pellucid", package, dirs_exist_ok=True)
    shutil.copy(built / "libpellucid_native.so", package / "_native.abi3.so")
    sys.path.insert(0, str(package.parent))
    os.environ["PYTHONPATH"] = str(package.parent)
    return built / "pellucid"


def run(rig: Rig, cases: dict[str, Case]) -> tuple[dict[str, Table], list[str]]:
    """Prints a row for each case. Gives the table of each suite, and the cases that failed."""
    tables, failed, width = dict[str, Table](), [], max(map(len, cases))
    for suite, module in SUITES.items():
        table, names = Table(), [name for name in cases if name.startswith(f"{suite}/")]
        if names:
            print(f"\n{module.__doc__}")
        for name in names:
            try:
                row = table[name.removeprefix(f"{suite}/")] = cases[name](rig)
                text = line(row)
            except Skipped as reason:
                text = f"skipped: {reason}"
            except Exception as failure:  # noqa: BLE001 (a peer may raise anything, and the other cases still count)
                text = f"FAILED: {failure!r}"
                failed.append(name)
            print(f"{name:{width}}  {text}", flush=True)
        if row := means(table):
            table[MEAN] = row
            print(f"{MEAN:{width}}  {line(row)}")
        tables[suite] = table
    return tables, failed


def print_misses(tables: dict[str, Table]) -> None:
    rows = {f"{suite}/{name}": row for suite, table in tables.items() for name, row in table.items()}
    misses = [(name, heading, each) for name, row in rows.items() for heading, each in row.items() if each.missed()]
    print(f"\nTargets missed: {len(misses)}")
    for name, heading, figure in misses:
        print(f"{name}  {heading}: {figure}, not {figure.missed()}")


def chosen(options: argparse.Namespace) -> dict[str, Case]:
    if options.publish and (options.quick or not options.data):
        parser().error("--publish needs --data, and cannot be --quick")
    names = [name for pattern in page.CASES for name in CASES if fnmatch(name, pattern)] if options.publish else CASES
    for word in options.words:
        if not any(word in name for name in names):
            parser().error(f"no case has {word!r} in its name: see --list")
    words = options.words or ([] if options.model else [""])
    own = {f"model/{path}": partial(models.race, str(path)) for path in options.model}
    return {name: CASES[name] for name in names if any(word in name for word in words)} | own


def main() -> int:
    options = parser().parse_args()
    cases = chosen(options)
    if options.list:
        print(*cases, sep="\n")
        return 0
    for wanted in filter(None, [options.pictures, options.keep]):
        wanted.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        rig = Rig(
            absolute(os.environ["PELLUCID"]) if os.environ.get("PELLUCID") else build(Path(scratch)),
            options.keep or Path(scratch),
            size=options.size or ((1280, 720) if options.quick else (1920, 1080)),
            frames=options.frames or (3 if options.quick else 5),
            seed=options.seed,
            quick=options.quick,
            pictures=options.pictures,
            data=options.data,
        )
        used = rig.turntable(rig.glb(scenes.speck))
        print(f"pellucid: {used.simd}, {used.threads} threads, {rig.size[0]}x{rig.size[1]}, seed {rig.seed}")
        # Before the long part, since it needs every peer to be installed.
        machine = page.machine(rig, used) if options.publish else None
        tables, failed = run(rig, cases)
    print_misses(tables)
    if machine:
        page.rewrite(ROOT, tables, machine, used)
    if failed:
        print("FAILED:", *failed)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
