"""Times the GPU back end beside unsorted hardware blending and depth peeling, on the same adapter."""

import argparse
import importlib
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from . import glb, scenes
from .__main__ import ROOT
from .model import FOV
from .rig import CAMERA

# A scene's name, and the flags of its camera. It is in the file that was given until the next is asked for.
Staged = Iterator[tuple[str, list[str]]]


def own_scenes(path: Path, seed: int, only: list[str] | None) -> Staged:
    makers = {maker.__name__: maker for maker in scenes.RACE}
    for name in only or makers:
        path.write_bytes(glb.encode(makers[name](np.random.default_rng(seed)), False))
        yield name, [*CAMERA, f"--fov={FOV}"]


def yardstick_scenes(path: Path, seed: int, only: list[str] | None, folder: Path) -> Staged:
    sys.path.insert(0, str(folder))
    workloads = importlib.import_module("workloads")
    for name in only or workloads.ALL:
        scene = workloads.build(name, seed)
        scene.save_glb(path)
        yield name, scene.camera.flags()


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m bench.gpu", description=__doc__)
    parser.add_argument(
        "--yardstick", type=Path, metavar="FOLDER", help="take the scenes of this folder's workloads.py"
    )
    parser.add_argument("--only", nargs="+", metavar="SCENE", help="default: all")
    parser.add_argument("--size", default="1920x1080", metavar="WxH")
    parser.add_argument("--samples", type=int, nargs="+", choices=[1, 4], default=[1, 4])
    parser.add_argument("--frames", type=int, default=9)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--pictures", type=Path, metavar="FOLDER", help="save what each method draws")
    parser.add_argument("--program", type=Path, help="the `race` example of pellucid-gpu, if it is built already")
    options = parser.parse_args()
    if not options.program:
        subprocess.run(["cargo", "build", "--release", "-p", "pellucid-gpu", "--example=race"], cwd=ROOT, check=True)
    program = (options.program or ROOT / "target/release/examples/race").absolute()
    common = [f"--size={options.size}", f"--frames={options.frames}", "--turntable", "--background=black"]
    named = None
    with TemporaryDirectory() as folder:
        path, seed, only = Path(folder, "scene.glb"), options.seed, options.only
        staged = (
            yardstick_scenes(path, seed, only, options.yardstick) if options.yardstick else own_scenes(path, seed, only)
        )
        for name, camera in staged:
            for samples in options.samples:
                case, flags = f"{name}@{samples}", [*camera, *common, f"--samples={samples}"]
                if options.pictures:
                    options.pictures.mkdir(parents=True, exist_ok=True)
                    flags.append(f"--pictures={options.pictures / case}")
                done = subprocess.run([program, path, *flags], stdout=subprocess.PIPE, text=True, check=False)
                if done.returncode:
                    return 1
                adapter, row = done.stdout.splitlines()
                if named != (named := adapter):
                    print(adapter)
                print(f"{case:10} {row}", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
