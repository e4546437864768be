"""Writes scenes to a scratch folder, and times the command line on them."""

import json
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from . import glb
from .model import EYE, FAR, FOV, NEAR, Model
from .scenes import Maker

CAMERA = (f"--eye={','.join(map(str, EYE))}", "--target=0,0,0", f"--near={NEAR}", f"--far={FAR}")
PATIENCE_SECONDS = 120


class Failed(Exception):
    """The command line refused, crashed or ran out of time."""


@dataclass(frozen=True)
class Timing:
    frame_ms: float
    load_ms: float
    peak_mb: float
    simd: str
    threads: int


@dataclass(eq=False)
class Rig:
    binary: Path
    folder: Path
    size: tuple[int, int]
    frames: int
    seed: int
    quick: bool
    pictures: Path | None
    # Medians of the race, for its summary: for each sample count, the peer's time over ours on each scene.
    ratios: dict[int, list[float]] = field(default_factory=dict)

    def file(self, name: str, content: Callable[[], bytes]) -> Path:
        """A file in the scratch folder, made when it is first asked for."""
        path = self.folder / name
        if not path.exists():
            path.write_bytes(content())
        return path

    def model(self, maker: Maker) -> Model:
        return maker(np.random.default_rng(self.seed))

    def glb(self, maker: Callable[..., Model], *arguments: float, skinned: bool = False) -> Path:
        """The file of a scene. The arguments go to its maker."""
        name = "-".join(map(str, [maker.__name__, *arguments, skinned]))
        return self.file(f"{name}.glb", lambda: glb.encode(self.model(lambda r: maker(r, *arguments)), skinned))

    def staged(self, path: Path, *flags: str) -> list[str]:
        """The arguments that show a generated scene. Later flags override earlier ones."""
        lens = "--height=2" if "--orthographic" in flags else f"--fov={FOV}"
        return [str(path), *CAMERA, lens, "--background=black", "--size={}x{}".format(*self.size), *flags]

    def run(self, *arguments: str, wrapper: tuple[str, ...] = ()) -> str:
        done = subprocess.run([*wrapper, self.binary, *arguments], capture_output=True, text=True, check=False)
        if done.returncode:
            raise Failed(f"exit status {done.returncode}: {' '.join(done.stderr.split())[:200]}")
        return done.stdout

    def bench(self, *arguments: str) -> Timing:
        # A child of this process would count this process's memory as its own.
        peak = self.folder / "peak"
        wrapper = ("time", "--format=%M", f"--output={peak}", "timeout", "--verbose", str(PATIENCE_SECONDS))
        report = json.loads(self.run("bench", "--json", f"--frames={self.frames}", *arguments, wrapper=wrapper))
        megabytes = int(peak.read_text()) * 1024 / 1e6
        return Timing(median(report["frame_ms"]), report["load_ms"], megabytes, report["simd"], report["threads"])

    def turntable(self, path: Path, *flags: str) -> Timing:
        return self.bench(*self.staged(path, "--turntable", *flags))

    def process_ms(self, *arguments: str) -> float:
        """From start to exit."""
        return median(stopwatch(partial(self.run, *arguments)) for _ in range(1 if self.quick else 5))


def stopwatch(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


# Measures something, and gives the rest of its row.
Case = Callable[[Rig], str]
