"""Follows each page from top to bottom, in a folder of its own, as a reader would.

| Block | Is |
|---|---|
| `sh` | run, line by line; nothing may fail or warn |
| `text` | what the command before it printed; one that starts with `error:` expects that command to fail |
| `toml` | saved under the name in its first line's comment, or else drawn as a scene file |
| `python` | run after the page's earlier ones |
| `rust` | compiled and run |

Each picture that a page shows must then look like the file of that name which its examples made.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import stand_ins
import tomllib
from manual import BLOCK, PAGES, PICTURES, REMEDY, ROOT, UPDATING, keep_current
from PIL import Image

#: The commands that are not run here.
ELSEWHERE = [
    # They install. `.ci/packages` tries each way of installing pellucid.
    r"apt-get |pip install |cargo install |maturin ",
    # They test, which `.ci/run` does in steps of its own.
    r"(\w+=\w+ )?(cargo test |\.ci/)",
    # They take minutes, in a release or fuzzing build. `.ci/run` runs a few cases of the benchmarks.
    r"(\w+=\S+ )*python3 (-m )?bench|cargo run .*--example |cargo fuzz ",
]
#: The pictures that are not compared: a screenshot, and the benchmarks' plots.
UNCHECKED = r"viewer\.png|.*\.svg"
#: The levels by which a picture may differ, and the share of it that may differ by more, as a sheet's times do.
LEVELS, SHARE = 3, 0.003

#: The tests' own build stands in for the release, and the viewer closes by itself on a screen of its own.
SHELL = """
pellucid() { if [[ $1 == view ]]; then xvfb-run -a "$PELLUCID" "$@" --bench 0; else "$PELLUCID" "$@"; fi; }
cargo() { [[ ${*:1:3} == "run --release --" ]] && pellucid "${@:4}"; }
python3() { "$PYTHON" "$@"; }
"""


class Reader:
    def __init__(self, folder, built):
        self.folder, self.built = folder, built
        self.printed, self.program = "", ""

    def run(self, *words, fails=False):
        variables = os.environ | {"PELLUCID": self.built["bin", "pellucid"], "PYTHON": sys.executable}
        done = subprocess.run(words, cwd=self.folder, env=variables, capture_output=True, text=True, check=False)
        assert bool(done.returncode) == fails, f"{words[-1].removeprefix(SHELL)}\n{done.stderr}"
        assert not re.search("^warning: (?!the only GPU)", done.stderr, re.MULTILINE), done.stderr
        self.printed = done.stderr if fails else done.stdout

    def sh(self, lines, fails=False):
        for line in lines.splitlines():
            if not any(re.match(pattern, line) for pattern in ELSEWHERE):
                self.run("bash", "-c", SHELL + line, fails=fails)

    def toml(self, text):
        named = re.match(r"# (\S+\.toml)\n", text)
        (self.folder / (named[1] if named else "example.toml")).write_text(text)
        if not named:
            self.sh("pellucid render example.toml --size 64x64 -o example.png")
        elif named[1] == "Cargo.toml":
            library = ROOT / tomllib.loads(text)["dependencies"]["pellucid"]["path"].removeprefix("../pellucid/")
            assert tomllib.loads((library / "Cargo.toml").read_text())["package"]["name"] == "pellucid"

    def python(self, text):
        self.program += text
        (self.folder / "example.py").write_text(self.program)
        self.run(sys.executable, "example.py")

    def rust(self, text):
        (self.folder / "example.rs").write_text(text)
        library = Path(self.built["lib", "pellucid"])
        crates = [f"--extern=pellucid={library}", f"-Ldependency={library.parent}"]
        self.run("rustc", "--edition=2024", "-Dwarnings", "-Cstrip=symbols", *crates, "example.rs")
        self.run("./example")

    def follow(self, page, block):
        """Does what a block says, and gives it as it should read."""
        language, text = block.groups()
        if language == "text":
            return f"```text\n{self.printed}```"
        if language == "sh":
            self.sh(text, fails=page.startswith("\n\n```text\nerror:", block.end()))
        else:
            {"toml": self.toml, "python": self.python, "rust": self.rust}[language](text)
        return block[0]


def looks_alike(made, kept):
    one, other = (Image.open(path).convert("RGB") for path in (made, kept))
    if one.size != other.size:
        return False
    # JPEG turns a small change into a pattern within its block, which leaves the block's mean alone.
    side = 8 if kept.suffix == ".jpg" else 1
    difference = np.asarray(one.reduce(side), int) - np.asarray(other.reduce(side), int)
    return np.mean(np.abs(difference).max(axis=2) > LEVELS) <= SHARE


def keep_picture(made, kept):
    if kept.suffix == ".png":
        # The command packs a PNG for speed, and the repository wants it small.
        Image.open(made).convert("RGB").save(kept, optimize=True)
    else:
        kept.write_bytes(made.read_bytes())


def pictures_of(page):
    return set(re.findall(r"\]\((?:docs/)?pictures/([^)]+)\)", page.read_text()))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_page_does_what_it_says(page, tmp_path, built):
    stand_ins.write(tmp_path)
    text, reader = page.read_text(), Reader(tmp_path, built)
    assert text.count("```") == 2 * len(BLOCK.findall(text)), "a block is indented, or has more than a language"
    keep_current(page, BLOCK.sub(lambda block: reader.follow(text, block), text))

    # The README shows pictures from other pages too.
    borrowed = set().union(*map(pictures_of, PAGES[1:])) if page == PAGES[0] else set()
    for name in pictures_of(page):
        made, kept = tmp_path / name, PICTURES / name
        if re.fullmatch(UNCHECKED, name) or (name in borrowed and not made.exists()):
            continue
        if UPDATING and not (kept.exists() and looks_alike(made, kept)):
            keep_picture(made, kept)
        assert looks_alike(made, kept), f"{name} is {REMEDY}"


def test_every_picture_is_shown():
    assert {path.name for path in PICTURES.iterdir()} <= set().union(*map(pictures_of, PAGES))
