"""Writes scenes to a scratch folder, and times programs on them."""

import json
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
from PIL import Image

from . import glb, real
from .figures import Row
from .model import EYE, FAR, FOV, NEAR, Model
from .scenes import Maker

CAMERA = (f"--eye={','.join(map(str, EYE))}", "--target=0,0,0", f"--near={NEAR}", f"--far={FAR}")
HEADLESS = {"PYOPENGL_PLATFORM": "egl", "VTK_DEFAULT_OPENGL_WINDOW": "vtkEGLRenderWindow"}
PATIENCE_SECONDS = 120


class Failed(Exception):
    """A program refused, crashed, ran out of time or drew something else than its peer."""


class Skipped(Exception):
    """The case needs something that this run was not given."""


@dataclass(frozen=True)
class Timing:
    frame_ms: float
    load_ms: float
    peak_mb: float
    simd: str
    threads: int


class Process(NamedTuple):
    output: str
    ms: float
    peak_mb: float


@dataclass(eq=False)
class Rig:
    binary: Path
    folder: Path
    size: tuple[int, int]
    frames: int
    seed: int
    quick: bool
    pictures: Path | None
    data: Path | None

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
        name = "-".join(map(str, [maker.__name__, *arguments, skinned, self.seed]))
        return self.file(f"{name}.glb", lambda: glb.encode(self.model(lambda r: maker(r, *arguments)), skinned))

    def public(self, name: str) -> Path:
        """A model by its name in `real.PUBLIC`, or by its path."""
        if Path(name).is_absolute():
            return Path(name)
        if not self.data:
            raise Skipped("it needs --data")
        return self.data / real.PUBLIC.get(name, name)

    def restated(self, name: str) -> Path:
        path = self.public(name)
        return self.file(f"restated-{path.name}-{digest(str(path))}.glb", lambda: glb.encode(real.restate(path).model))

    def staged(self, path: Path, *flags: str) -> list[str]:
        """The arguments that show a generated scene. Later flags override earlier ones."""
        return [str(path), *CAMERA, f"--fov={FOV}", "--background=black", "--size={}x{}".format(*self.size), *flags]

    def scene_file(self, text: str, **options: object) -> Path:
        """A scene file that holds a turntable like that of `staged`. An option that is `None` is left out."""
        camera = {"eye": EYE, "target": (0, 0, 0), "near": NEAR, "far": FAR, "fov": FOV}
        usual = {"background": "black", "size": self.size, "frames": self.frames, "turntable": True}
        chosen = {key: value for key, value in (camera | usual | options).items() if value is not None}
        lines = [f"{key.replace('_', '-')} = {json.dumps(value)}" for key, value in chosen.items()]
        whole = "\n".join(["[render]", *lines, text])
        return self.file(f"{digest(whole)}.toml", whole.encode)

    def process(self, *command: str | Path) -> Process:
        # A child of this process would count this process's memory as its own.
        peak = self.folder / "peak"
        start = time.perf_counter()
        done = subprocess.run(["time", "-f%M", "-o", peak, *command], capture_output=True, text=True, check=False)
        ms = 1000 * (time.perf_counter() - start)
        if done.returncode:
            raise Failed(f"exit status {done.returncode}: {' '.join(done.stderr.split())[-200:]}")
        return Process(done.stdout, ms, int(peak.read_text()) * 1024 / 1e6)

    def run(self, *arguments: str, wrapper: tuple[str, ...] = (), example: str = "") -> Process:
        """Runs the command line, or one of the examples that were built with it."""
        program = self.binary.parent / "examples" / example if example else self.binary
        return self.process(*wrapper, "timeout", "--verbose", str(PATIENCE_SECONDS), program, *arguments)

    def bench(self, *arguments: str) -> Timing:
        done = self.run("bench", "--json", f"--frames={self.frames}", *arguments)
        report = json.loads(done.output)
        return Timing(median(report["frame_ms"]), report["load_ms"], done.peak_mb, report["simd"], report["threads"])

    def turntable(self, path: Path, *flags: str) -> Timing:
        return self.bench(*self.staged(path, "--turntable", *flags))

    def process_ms(self, *arguments: str) -> float:
        """From the command line's start to its exit."""
        return median(self.process(self.binary, *arguments).ms for _ in range(1 if self.quick else 3))

    def check_alike(self, name: str, arguments: list[str], peer: str, theirs: Image.Image) -> None:
        """A race counts only if what the peer lights up on black lies where pellucid draws, and covers much of it."""
        folder = self.pictures or self.folder
        path = folder / f"{Path(name).name}-pellucid.png"
        self.run("render", *arguments, "--background=transparent", f"--output={path}")
        with Image.open(path) as picture:
            ours = picture.convert("RGBA")
        if self.pictures:
            Image.alpha_composite(Image.new("RGBA", ours.size, "black"), ours).save(path)
            theirs.save(folder / f"{Path(name).name}-{peer}.png")
        drawn, lit = np.asarray(ours)[..., 3] > 0, np.asarray(theirs)[..., :3].any(axis=2)
        if (lit & drawn).sum() < max(0.9 * lit.sum(), 0.3 * drawn.sum(), 1):
            raise Failed(f"pellucid and {peer} drew different things: see --pictures")


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:8]


def stopwatch(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


Case = Callable[[Rig], Row]
