"""through: each feature's frames through the command line and Python, and the viewer's frames a second."""

from functools import partial

from . import interfaces
from .features import FEATURES
from .figures import Figure, Row, ms
from .rig import Case, Rig


def measure(name: str, rig: Rig) -> Row:
    row = Row()
    for size, job in FEATURES[name].jobs(rig):
        # The command line gives the other outputs only as files, which the `file` suite times.
        is_picture = job.output == "color"
        if is_picture:
            row[f"Command, {size}"] = ms(interfaces.command_line(job, rig))
        row[f"Python, {size}"] = ms(interfaces.python(job, rig))
        if is_picture:
            row[f"Viewer, {size}"] = Figure(interfaces.viewer(str(job.path), rig)["fps"], "fps")
    return row


CASES: dict[str, Case] = {name: partial(measure, name) for name in FEATURES}
