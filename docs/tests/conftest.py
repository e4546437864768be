import json
import subprocess

import pytest
from manual import ROOT


@pytest.fixture(scope="session")
def built():
    """What the workspace's test build makes, by kind and name: `built["bin", "pellucid"]`."""
    command = ["cargo", "test", "--workspace", "--locked", "--no-run", "--message-format=json"]
    lines = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    artifacts = [message for message in map(json.loads, lines) if message["reason"] == "compiler-artifact"]
    return {
        (artifact["target"]["kind"][0], artifact["target"]["name"]): artifact["filenames"][0]
        for artifact in artifacts
        if not artifact["profile"]["test"]
    }
