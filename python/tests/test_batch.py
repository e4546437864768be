import os
import signal
import subprocess
import sys

import pytest
from distributed import Client, LocalCluster
from stage import SQUARE_OBJ

import pellucid

OPTIONS = {"size": (64, 64), "turntable": True, "frames": 6, "opacity": 0.5, "outputs": ("depth", "camera")}
FLAGS = ["--size", "64x64", "--turntable", "--frames", "6", "--opacity", "0.5", "--outputs", "depth,camera"]
COUNT = 24


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models").mkdir()
    for number in range(COUNT):
        (tmp_path / "models" / f"{number}.obj").write_text(SQUARE_OBJ.replace("v 1 1 0", f"v 1 1 {number / 9}"))
    (tmp_path / "models" / "bad.glb").write_text("not a model")


def contents(folder):
    """All but the report, and the file that a killed process may have been writing."""
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.suffix not in (".jsonl", ".tmp")}


def test_the_function_and_the_command_do_one_job(tmp_path):
    command = [sys.executable, "-m", "pellucid", "batch", "models", *FLAGS, "-o"]
    assert subprocess.run([*command, "command/{name}_{frame}.png"], check=False).returncode == 1
    heard = []
    records = pellucid.batch("models", "python/{name}_{frame}.png", progress=heard.append, memory="1G", **OPTIONS)
    assert [record["input"] for record in records if not record["ok"]] == ["models/bad.glb"]
    assert len(records) == len(heard) == COUNT + 1
    assert contents(tmp_path / "python") == contents(tmp_path / "command")
    assert len(contents(tmp_path / "python")) == COUNT * 6 * 3
    again = subprocess.run([*command, "python/{name}_{frame}.png"], capture_output=True, text=True, check=False)
    assert f"0 drawn, {COUNT} already done, 1 failed" in again.stderr


def test_clashing_names_are_refused(tmp_path):
    with pytest.raises(ValueError, match="would both be written"):
        pellucid.batch("models", "out/all.png")
    assert not (tmp_path / "out").exists()


def test_a_cluster_that_loses_a_worker_writes_the_same_bytes(tmp_path):
    pellucid.batch("models", "alone/{name}_{frame}.png", **OPTIONS)
    settings = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "processes": True,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with LocalCluster(**settings) as cluster, Client(cluster) as client:
        victim, busy = min(client.run(os.getpid).values()), []

        def kill_one(_record):
            if not busy:
                busy.append(sum(map(len, client.processing().values())))
                os.kill(victim, signal.SIGKILL)

        records = pellucid.batch("models", "cluster/{name}_{frame}.png", client=client, progress=kill_one, **OPTIONS)
        assert busy[0] > 0 and victim not in client.run(os.getpid).values()
        assert sum(record["ok"] for record in records) == COUNT == len(records) - 1
        assert contents(tmp_path / "cluster") == contents(tmp_path / "alone")

        redone = []
        pellucid.batch("models", "cluster/{name}_{frame}.png", client=client, progress=redone.append, **OPTIONS)
        assert [record["ok"] for record in redone] == [False]
