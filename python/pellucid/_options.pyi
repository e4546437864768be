# Generated from the declaration in crates/core: UPDATE_DOCS=1 pytest -k stub
from collections.abc import Sequence
from os import PathLike
from typing import Any, Literal, TypedDict

from numpy.typing import ArrayLike

# fmt: off
class RenderOptions(TypedDict, total=False):
    ambient: str | ArrayLike | None
    """Even light from all around, in place of the studio"""
    backdrop: Any | None
    """A picture behind the scene, scaled to cover the frame"""
    backend: Literal["cpu", "gpu"] | None
    """What draws the frames (default: cpu)"""
    background: str | ArrayLike | None
    """#rrggbb, #rrggbbaa, a CSS name, numbers from 0 to 1, or transparent (default: white; grey behind unlit white)"""
    blend_space: Literal["linear", "srgb"] | None
    """Blend in linear light, or in srgb as a classic 8-bit framebuffer does (default: linear)"""
    caps: bool | None
    """Fill the cuts through closed surfaces, so that they look solid"""
    clear_depth: float | None
    """The depth that every sample starts with, from 0 to 1 (default: 1)"""
    clip: str | int | None
    """The animation that plays, by its name or its number from 0, or none (default: the first)"""
    crease_angle: float | None
    """The least bend between two faces that is a crease (default: 30)"""
    distinct_colors: bool | None
    """Give each part a colour of its own"""
    edge_color: str | ArrayLike | None
    """The colour of outlines and edges (default: dark, or light on a dark background)"""
    edges: bool | None
    """Draw creases and open borders"""
    environment: str | PathLike[str] | None
    """Light from all around: studio, none, or an HDR or EXR panorama (default: studio if the scene has no lights)"""
    environment_rotation: float | None
    """Turn the panorama about the up axis"""
    exposure: float | None
    """Multiply the light that lit surfaces show (default: 1, or less under very bright lights)"""
    eye: ArrayLike | str | None
    """Where the camera is (default: the file's first camera, else where it frames everything)"""
    far: float | None
    """The farthest distance drawn (default: fitted to the scene)"""
    fov: float | None
    """The vertical field of view in degrees (default: 30)"""
    fps: float | None
    """Frames for each second (default: 30)"""
    frames: int | None
    """The number of frames (default: 1)"""
    height: float | None
    """Draw without perspective, seeing this many scene units from top to bottom"""
    hide: str | int | Sequence[str | int] | None
    """Leave out the parts with a name, in which * is any text and ? any character"""
    line_width: float | None
    """The width of lines, outlines and edges in pixels (default: 1.5)"""
    near: float | None
    """The nearest distance drawn (default: fitted to the scene)"""
    only: str | int | Sequence[str | int] | None
    """Leave out all but these parts"""
    opacity: float | None
    """Multiply every material's alpha, opaque ones too, and show their back faces"""
    orthographic: bool | None
    """Draw without perspective"""
    outline: bool | None
    """Draw silhouettes and open borders"""
    part_alpha_test: str | dict[str, Any] | Sequence[str | dict[str, Any]] | None
    """The alpha test of some parts: off, or a comparison and a value as in greater,0.5"""
    part_blend: str | dict[str, Any] | Sequence[str | dict[str, Any]] | None
    """How some parts blend: off, over, premultiplied, add, multiply, or factors as in src-alpha,one"""
    part_color: str | dict[str, Any] | Sequence[str | dict[str, Any]] | None
    """The colour of some parts"""
    part_cull: str | dict[str, Any] | Sequence[str | dict[str, Any]] | None
    """Which faces of some parts are left out: none, back or front"""
    part_depth: str | dict[str, Any] | Sequence[str | dict[str, Any]] | None
    """The depth state of some parts: on or off, a comparison, and write or no-write, as in lequal,no-write"""
    part_opacity: str | dict[str, Any] | Sequence[str | dict[str, Any]] | None
    """The opacity of some parts, in place of the overall one"""
    part_visible: str | dict[str, Any] | Sequence[str | dict[str, Any]] | None
    """Whether some parts are drawn, whatever hide and only say"""
    point_size: float | None
    """The side of points in pixels (default: 3)"""
    samples: Literal[1, 4, 8, 16] | None
    """Samples for each pixel (default: 4)"""
    section: str | ArrayLike | Sequence[str | ArrayLike] | None
    """Cut away one side of a plane: x, -z, y=1.5, y=25%, or a normal as in 1,1,0=50%"""
    size: ArrayLike | str | None
    """Width and height in pixels (default: 1280x720, or the backdrop's)"""
    smooth: bool | None
    """Shade meshes that have no normals smoothly between their creases"""
    target: ArrayLike | str | None
    """What the camera looks at (default: the middle of the scene)"""
    threads: int | None
    """The number of threads (default: one for each core)"""
    time: float | None
    """The time of the first frame in seconds (default: 0)"""
    tone_curve: Literal["neutral", "none"] | None
    """What happens to lit colours that are too bright to show (default: neutral)"""
    transparency: Literal["exact", "sorted-faces", "sorted-objects", "back-faces-first", "as-drawn"] | None
    """How translucent surfaces are put in order (default: exact)"""
    turntable: bool | None
    """Turn the eye once about the up axis over the frames"""
    unlit: bool | None
    """Show colours without lighting"""
    up: ArrayLike | str | None
    """The direction that is up: numbers, or an axis such as z or -y (default: y, and z for STL)"""
    view: Literal["three-quarter", "isometric", "front", "back", "left", "right", "top", "bottom"] | None
    """Frame everything from this side, whatever cameras the file has"""
    zoom: float | None
    """Magnify the picture about its middle (default: 1)"""
