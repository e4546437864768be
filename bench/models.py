"""model: a real model, lit, at opacity 0.3 and with 4 samples, beside OpenGL's unsorted blending."""

from functools import partial
from statistics import median

from . import opengl, real
from .figures import Figure, Row, ms
from .rig import Case, Rig


def race(name: str, rig: Rig) -> Row:
    """pellucid draws what OpenGL draws, and then the file itself, with all its maps and in the studio's light."""
    path = rig.public(name)
    restated = real.restate(path)
    peer = opengl.Peer(restated.model, rig.size, 4)
    theirs, picture = median(peer.turntable(rig.frames)), peer.picture()
    row = {"Triangles": Figure(sum(len(part.mesh.indices) for part in restated.model), ""), "OpenGL": ms(theirs)}
    itself = rig.staged(path, *restated.camera(), f"--opacity={real.OPACITY}")
    for kind, arguments in ("same", rig.staged(rig.restated(name))), ("as saved", itself):
        ours = rig.bench(*arguments, "--turntable").frame_ms
        rig.check_alike(f"{name}-{kind.replace(' ', '-')}", arguments, "opengl", picture)
        row |= {f"pellucid, {kind}": ms(ours), f"Ratio, {kind}": Figure(theirs / ours, "x", 5, least_mean=10)}
    return row


CASES: dict[str, Case] = {name: partial(race, name) for name in real.PUBLIC}
