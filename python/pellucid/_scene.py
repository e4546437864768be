"""Scenes: loading, building and drawing them."""

from __future__ import annotations

import os
import warnings
from typing import TYPE_CHECKING, Any

from pellucid import _native
from pellucid._arrays import KEYWORDS, Arrays
from pellucid._camera import Camera
from pellucid._convert import cached, image, numbers, owned_keys, whole
from pellucid._frame import Frame
from pellucid._part import Part, State, check_place, instance_bytes, matrix_rows, native_keys

if TYPE_CHECKING:
    from collections.abc import Iterable

    from numpy.typing import ArrayLike
    from typing_extensions import Self, Unpack

    from pellucid._convert import Path
    from pellucid._options import RenderOptions

    View = Camera | str | int | None


def load(
    path: Path, *, root: Path | None = None, scene: str | int | None = None, variant: str | int | None = None
) -> Scene:
    """Loads a glTF, GLB, OBJ, STL, PLY or scene file, or `demo:NAME`. What is left out or mended gives a warning.

    The file may read only from its own folder and from `root`. `scene` and `variant` choose among a glTF file's.
    """
    return Scene._of(_model(path, loading(root, scene, variant)))


def loads(data: str | bytes, format: str = "toml", *, root: Path | None = None) -> Scene:
    """Loads a scene file's text, or the bytes of a file whose extension would be `format`.

    Its paths start from `root`. Without that, it can read no file.
    """
    content = data.encode() if isinstance(data, str) else memoryview(data).tobytes()
    return Scene._of(_model(f"memory.{format.lstrip('.')}", loading(root, None, None), content))


def loading(root: Path | None, scene: str | int | None, variant: str | int | None) -> _native.Loading:
    """The options that apply while files load."""
    return root, None if scene is None else str(scene), None if variant is None else str(variant)


def names(argument: str, value: str | Iterable[str]) -> list[str]:
    """One name, or several."""
    listed: list[Any] = [value] if isinstance(value, str) or not hasattr(value, "__iter__") else list(value)
    for name in listed:
        if not isinstance(name, str):
            raise TypeError(f"{argument}: expected names, not {type(name).__name__}")
    return listed


def _model(path: Path, options: _native.Loading, data: bytes | None = None) -> _native.Model:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path: expected a path, not {type(path).__name__}")
    model = _native.Model(path, options, data)
    for warning in model.warnings:
        warnings.warn(warning, stacklevel=3)
    return model


def _with_pictures(options: Any) -> dict[str, Any]:
    backdrop, environment = options.get("backdrop"), options.get("environment")
    if backdrop is not None:
        options["backdrop"] = image("backdrop", backdrop)
    if isinstance(environment, str | os.PathLike) and str(environment).lower() not in ("studio", "none"):
        options["environment"] = cached(_native.Panorama.open, environment)
    keywords: dict[str, Any] = options
    return keywords


def _seen_by(camera: View, options: Any) -> dict[str, Any]:
    if isinstance(camera, Camera):
        return {**camera._options, **options}
    if isinstance(camera, list | tuple) or getattr(camera, "ndim", 0) > 0:
        raise TypeError("camera: expected a Camera; Camera.opencv and Camera.opengl make one from matrices")
    return {"camera": camera, **options}


class Scene:
    """Things to draw. Space is right-handed with +Y up, and angles are in degrees.

    Every `add_` method takes the keys of a scene file's tables as keywords, with `_` for `-`: `name`, `position`,
    `rotation`, `scale`, `color`, `opacity`, `unlit`, `texture`, `blend`, `metallic`, `roughness` and so on. Each also
    takes `transform` (4x4), `instances` (N, 4, 4) and a `parent` part. Arrays are copied.

    Any number of threads may render a scene at once. It pickles with everything that it has loaded.
    """

    def __init__(self) -> None:
        self._start(None)

    def add_mesh(
        self,
        vertices: Any,
        faces: ArrayLike | None = None,
        *,
        colors: ArrayLike | None = None,
        face_colors: ArrayLike | None = None,
        scalars: ArrayLike | None = None,
        face_scalars: ArrayLike | None = None,
        cmap: Any = None,
        clim: tuple[float, float] | None = None,
        normals: ArrayLike | None = None,
        smooth: bool | None = None,
        uvs: ArrayLike | None = None,
        **keys: Any,
    ) -> Part:
        """Adds triangles, or a trimesh or PyVista mesh with its colours.

        Args:
            vertices: (N, 3), or the trimesh or PyVista mesh.
            faces: (M, 3) numbers of vertices, counter-clockwise from the front. Wider rows are convex polygons.
            colors: (N, 3) or (N, 4) sRGB for each vertex, as floats from 0 to 1 or integers to 255.
            face_colors: The same for each face.
            scalars: (N,) values to colour by, or the name of a PyVista mesh's array.
            face_scalars: The same for each face.
            cmap: A map's name (default: viridis), its (K, 3) or (K, 4) colours, or a Matplotlib map.
            clim: The scalars at the two ends of the map (default: the least and the greatest).
            normals: (N, 3). Without them, faces are shaded flat.
            smooth: Works the normals out, now and whenever the vertices change.
            uvs: (N, 2) coordinates into `texture`, from (0, 0) at its top left.
        """
        arrays = {"colors": colors, "face_colors": face_colors, "scalars": scalars, "face_scalars": face_scalars}
        arrays |= {"cmap": cmap, "clim": clim, "normals": normals, "smooth": smooth, "uvs": uvs}
        keys |= {name: value for name, value in arrays.items() if value is not None}
        if faces is None:
            return self._add_foreign(vertices, keys)
        return self._add("mesh", {"vertices": vertices, "faces": faces, **keys})

    def add_lines(self, vertices: ArrayLike, segments: ArrayLike | None = None, **keys: Any) -> Part:
        """Adds (M, 2) segments between (N, 3) vertices, or else one line through them all. `width` is in pixels.

        `colors`, `scalars`, `cmap` and `clim` are as for a mesh, and so are `segment_colors` and `segment_scalars`.
        """
        return self._add("lines", {"vertices": vertices, "segments": segments, **keys})

    def add_points(self, vertices: ArrayLike, **keys: Any) -> Part:
        """Adds (N, 3) squares, `width` pixels across. `colors`, `scalars`, `cmap`, `clim` and `normals` apply."""
        return self._add("points", {"vertices": vertices, **keys})

    def add_billboards(
        self, vertices: ArrayLike, size: ArrayLike = 1.0, *, axis: ArrayLike | None = None, **keys: Any
    ) -> Part:
        """Adds unlit rectangles that face the camera, centred on (N, 3) points, each showing all of `texture`.

        `size` is in scene units: one side for all, (N,) sides, or (N, 2) or (1, 2) widths and heights. With an `axis`
        they stand along it and turn only about it. `colors`, `scalars`, `cmap` and `clim` are as for a mesh.
        """
        return self._add("billboards", {"vertices": vertices, "size": size, "axis": axis, "unlit": True, **keys})

    def add_shape(self, shape: str, **keys: Any) -> Part:
        """Adds a built-in shape, such as a `quad`, `cube`, `sphere` or `torus`, 1 across and centred on the origin."""
        return self._add("shape", {"shape": shape, **keys})

    def add_model(
        self,
        path: Path,
        *,
        root: Path | None = None,
        scene: str | int | None = None,
        variant: str | int | None = None,
        **keys: Any,
    ) -> Part:
        """Adds a file, as `load` reads it but for its cameras, under one part. Look keys override its materials."""
        model = _model(path, loading(root, scene, variant))
        return self._add("model", {"name": os.path.splitext(os.path.basename(path))[0], **keys}, model)

    def add_group(self, **keys: Any) -> Part:
        """Adds a `parent` for others. They move with it, and take the look keys that they leave out from it."""
        return self._add("group", keys)

    def add_light(self, **keys: Any) -> Part:
        """Adds a light, with the keys of `[[light]]`. A scene without any is lit by a studio."""
        return self._add("light", keys)

    def add_emitter(self, **keys: Any) -> Part:
        """Adds a source of particles, with the keys of `[[emitter]]`."""
        return self._add("emitter", keys)

    @property
    def parts(self) -> list[Part]:
        """Every part, in the order of their ids. A file's nodes are parts too."""
        return [Part(self, node) for node in range(len(self._native))]

    def part(self, key: str | int) -> Part:
        """The first part with a name, or the one with an id."""
        node = self._native.find(key) if isinstance(key, str) else whole("key", key) - 1
        if node is None or not 0 <= node < len(self._native):
            raise KeyError(key)
        return Part(self, node)

    def info(self) -> dict[str, Any]:
        """Its counts, bounds, parts, materials, clips and cameras, as `pellucid info --json` gives them."""
        return _parsed(self._native.info())

    def render(
        self,
        camera: View = None,
        *,
        outputs: str | Iterable[str] = ("color",),
        alpha_threshold: float = _native.ALPHA_THRESHOLD,
        frame: int = 0,
        **options: Unpack[RenderOptions],
    ) -> Frame:
        """Draws one picture, without holding the GIL.

        Args:
            camera: A `Camera`, or the name or number of one in the file. By default, the file's first, or else a
                view that frames everything.
            outputs: Any of `color`, `linear`, `depth`, `normal`, `id` and `layers`.
            alpha_threshold: The least alpha at which a surface counts for depth, normal and id.
            frame: Which of an animation's `frames` it is.
            options: Any render option of the command line, with `_` for `-`: `size`, `background`, `samples`,
                `opacity`, `eye`, `turntable` and so on. `backdrop` may be an array or a Pillow image.
        """
        keywords = _seen_by(camera, _with_pictures(options))
        return Frame(*self._native.render(keywords, whole("frame", frame), names("outputs", outputs), alpha_threshold))

    def render_many(
        self,
        cameras: Iterable[View] = (None,),
        *,
        outputs: str | Iterable[str] = ("color",),
        alpha_threshold: float = _native.ALPHA_THRESHOLD,
        **options: Unpack[RenderOptions],
    ) -> list[Frame]:
        """Draws the picture of each camera, several at once. With `frames`, each camera gives that many in turn."""
        if isinstance(cameras, str) or not hasattr(cameras, "__iter__"):
            raise TypeError(f"cameras: expected a list of cameras, not {type(cameras).__name__}")
        shared = _with_pictures(options)
        shots = [_seen_by(camera, shared) for camera in cameras]
        return [Frame(drawn) for drawn in self._native.render_many(shots, names("outputs", outputs), alpha_threshold)]

    def save(
        self,
        path: Path,
        camera: View = None,
        *,
        show: str = "color",
        outputs: str | Iterable[str] = (),
        alpha_threshold: float = _native.ALPHA_THRESHOLD,
        bit_depth: int = 8,
        quality: int | None = None,
        **options: Unpack[RenderOptions],
    ) -> list[os.PathLike[str]]:
        """Writes a picture or an animation as `pellucid render` does, and lists the files written."""
        output = _native.Output(path, show, names("outputs", outputs), alpha_threshold, bit_depth, quality)
        # A file stays a path, so that it is known for an input and never overwritten.
        if not isinstance(options.get("backdrop"), str | os.PathLike | None):
            options["backdrop"] = image("backdrop", options["backdrop"])
        return self._native.save(_seen_by(camera, options), output)

    def probe(
        self, pixel: tuple[int, int], camera: View = None, *, frame: int = 0, **options: Unpack[RenderOptions]
    ) -> dict[str, Any]:
        """The fragments and blend arithmetic of the pixel at (x, y), as `pellucid probe --json` gives them."""
        x, y = (whole("pixel", value) for value in numbers("pixel", pixel, (2,)))
        return _parsed(self._native.probe(_seen_by(camera, _with_pictures(options)), whole("frame", frame), (x, y)))

    def __repr__(self) -> str:
        return f"<pellucid.Scene: {len(self._native)} parts>"

    def __getstate__(self) -> tuple[_native.Model | None, dict[int, State]]:
        return self._model, dict(self._states)

    def __setstate__(self, pickled: tuple[_native.Model | None, dict[int, State]]) -> None:
        model, states = pickled
        self._start(model)
        for node, said in sorted(states.items()):
            state = self._states[node] = State()
            vars(state).update(vars(said))
            keys = native_keys(state.keys, state.arrays, state.parent)
            if state.kind != "loaded":
                geometry = state.arrays.build() if state.arrays else None
                self._native.add(state.kind, keys, state.parent, geometry, state.model)
            if state.matrix is not None:
                self._native.set_matrix(node, state.matrix)
            self._native.set(node, state.kind, keys, None)
            if state.moved is not None:
                self._native.set_geometry(node, self._native.moved(node, state.moved))
            if state.instances is not None:
                self._native.set_instances(node, state.instances)
            if state.hidden:
                self._native.set_hidden(node, True)

    @classmethod
    def _of(cls, model: _native.Model) -> Self:
        scene = cls()
        scene._start(model)
        return scene

    def _start(self, model: _native.Model | None) -> None:
        self._model, self._native = model, _native.Scene(model)
        self._states: dict[int, State] = {}

    def _add(self, kind: str, keys: dict[str, Any], model: _native.Model | None = None) -> Part:
        state, parent = State(), keys.pop("parent", None)
        if parent is not None and not (isinstance(parent, Part) and parent._scene is self):
            raise ValueError("parent: expected a part of this scene")
        transform, instances = keys.pop("transform", None), instance_bytes(keys.pop("instances", None))
        matrix = None if transform is None else matrix_rows(transform)
        check_place(keys, matrix)
        if kind in KEYWORDS:
            state.arrays = Arrays(kind).changed({name: keys.pop(name) for name in KEYWORDS[kind] & keys.keys()})
        state.kind, state.model, state.keys = kind, model, owned_keys(keys)
        state.parent = None if parent is None else parent._node
        geometry = state.arrays.build() if state.arrays else None

        keys = native_keys(state.keys, state.arrays, state.parent)
        part = Part(self, self._native.add(kind, keys, state.parent, geometry, model))
        self._states[part._node] = state
        if matrix is not None:
            part._set_matrix(matrix)
        if instances is not None:
            part._set_instances(instances)
        return part

    def _add_foreign(self, mesh: Any, keys: dict[str, Any]) -> Part:
        from pellucid._foreign import pieces

        found = pieces(mesh, keys)
        if isinstance(keys.get("scalars"), str) and hasattr(mesh, "array_names"):
            del keys["scalars"]
        if len(found) == 1 and "transform" not in found[0][1]:
            kind, own = found[0]
            if kind != "mesh":
                keys.pop("smooth", None)
            return self._add(kind, own | keys)
        arrays = {name: keys.pop(name) for name in KEYWORDS["mesh"] & keys.keys()}

        def add_to(scene: Scene, **placed: Any) -> Part:
            group = scene._add("group", keys | placed)
            for kind, own in found:
                scene._add(kind, own | {key: arrays[key] for key in KEYWORDS[kind] & arrays.keys()} | {"parent": group})
            return group

        # A trial, so that a fault in a later piece does not leave the earlier ones behind.
        add_to(Scene(), parent=None)
        return add_to(self)


def _parsed(text: str) -> dict[str, Any]:
    import json

    fields: dict[str, Any] = json.loads(text)
    return fields
