"""The peer: OpenGL blending in the order of the file, into 8 bits a channel, with nothing sorted or read back."""

import time
from functools import cache

import moderngl
import numpy as np
from PIL import Image

from .model import CUTOFF, FAR, FOV, NEAR, ROUGHNESS, TO_LIGHT, Floats, Model, Part, eye, unit

VERTEX = """
layout(std140) uniform Camera { mat4 world_to_clip; vec3 eye; };
in vec3 POSITION, NORMAL;
in vec4 COLOR_0;
in vec2 TEXCOORD_0;
out vec3 to_eye, normal;
out vec4 color;
out vec2 uv;
void main() {
    gl_Position = world_to_clip * vec4(POSITION, 1.0);
    // The compiler drops whatever the fragment shader does not read.
    to_eye = eye - POSITION;
    normal = NORMAL;
    color = COLOR_0;
    uv = TEXCOORD_0;
}"""

# Lighting is the glTF specification's for a non-metal, with π cancelled against the light's strength.
FRAGMENT = f"""
const vec3 to_light = vec3{TO_LIGHT};
const float alpha2 = {ROUGHNESS**4};
uniform vec4 factor;
uniform sampler2D picture;
in vec3 to_eye, normal;
in vec4 color;
in vec2 uv;
out vec4 pixel;
float masking(float cosine) {{ return cosine + sqrt(mix(cosine * cosine, 1.0, alpha2)); }}
void main() {{
    pixel = factor;
#ifdef HAS_COLOR_0
    pixel *= color;
#endif
#ifdef HAS_TEXCOORD_0
    pixel *= texture(picture, uv);
#endif
#ifdef HAS_MASK
    if (pixel.a < {CUTOFF}) discard;
#endif
#ifdef HAS_NORMAL
    vec3 view = normalize(to_eye), halfway = normalize(view + to_light);
    vec3 facing = normalize(normal) * (gl_FrontFacing ? 1.0 : -1.0);
    float lit = max(dot(facing, to_light), 0.0), peak = dot(facing, halfway);
    float spread = mix(1.0, alpha2, peak * peak), grazing = 1.0 - dot(view, halfway), squared = grazing * grazing;
    float specular = alpha2 / (spread * spread * masking(lit) * masking(abs(dot(facing, view))));
    pixel.rgb = lit * mix(pixel.rgb, vec3(specular), mix(0.04, 1.0, squared * squared * grazing));
#endif
}}"""


@cache
def context() -> moderngl.Context:
    return moderngl.create_context(standalone=True, backend="egl", libegl="libEGL.so.1", libgl="libGL.so.1")  # type: ignore[arg-type]


def driver() -> str:
    return f"{context().info['GL_RENDERER']}, {context().info['GL_VERSION']}"


@cache
def program(features: tuple[str, ...]) -> moderngl.Program:
    head = "#version 330\n" + "".join(f"#define HAS_{feature}\n" for feature in features)
    return context().program(vertex_shader=head + VERTEX, fragment_shader=head + FRAGMENT)


def camera(turn: float, aspect: float) -> Floats:
    """The shader's `Camera`, after a share of a turn."""
    place = eye(turn)
    back, right = unit(place), unit(np.cross([0, 1, 0], place))
    x, y, z = (np.append(axis, -axis @ place) for axis in (right, np.cross(back, right), back))
    focal = 1 / np.tan(np.radians(FOV) / 2)
    depth = (z * (NEAR + FAR) + [0, 0, 0, 2 * NEAR * FAR]) / (NEAR - FAR)
    return np.append(np.stack([x * focal / aspect, y * focal, depth, -z], axis=1), [*place, 0]).astype("f4")


class Draw:
    def __init__(self, part: Part, textures: dict[int, moderngl.Texture]) -> None:
        gl, arrays = context(), part.mesh.attributes()
        self.texture = None
        if part.texture is None:
            arrays.pop("TEXCOORD_0", None)
        else:
            if id(part.texture) not in textures:
                textures[id(part.texture)] = gl.texture(part.texture.shape[1::-1], 4, part.texture.tobytes())
                textures[id(part.texture)].build_mipmaps()
            self.texture = textures[id(part.texture)]
        shader = program((*arrays, part.mode))
        buffers = [(gl.buffer(rows.tobytes()), f"{rows.shape[1]}f", name) for name, rows in arrays.items()]
        self.array = gl.vertex_array(shader, buffers, gl.buffer(part.mesh.indices.astype("u4").tobytes()))
        self.factor, self.color = shader["factor"], np.array(part.color, "f4").tobytes()

    def run(self) -> None:
        self.factor.write(self.color)  # type: ignore[union-attr]
        if self.texture:
            self.texture.use()
        self.array.render()


class Peer:
    def __init__(self, model: Model, size: tuple[int, int], samples: int) -> None:
        gl, extra = context(), samples if samples > 1 else 0
        gl.gc_mode = "auto"
        self.size, self.camera, textures = size, gl.buffer(reserve=80), dict[int, moderngl.Texture]()
        self.opaque = [Draw(part, textures) for part in model if part.mode != "BLEND"]
        self.blended = [Draw(part, textures) for part in model if part.mode == "BLEND"]
        self.canvas = gl.framebuffer(gl.renderbuffer(size, samples=extra), gl.depth_renderbuffer(size, samples=extra))
        self.finished = gl.framebuffer(gl.renderbuffer(size)) if extra else self.canvas

    def frame(self, turn: float) -> float:
        """Draws a frame, and gives its milliseconds."""
        gl, uniforms = context(), camera(turn, self.size[0] / self.size[1]).tobytes()
        start = time.perf_counter()
        self.camera.write(uniforms)
        self.camera.bind_to_uniform_block()
        gl.blend_func = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA
        self.canvas.use()
        self.canvas.depth_mask = True
        self.canvas.clear(alpha=1)
        for draws, blend in (self.opaque, 0), (self.blended, moderngl.BLEND):
            self.canvas.depth_mask = not blend
            gl.enable_only(moderngl.DEPTH_TEST | blend)
            for draw in draws:
                draw.run()
        if self.finished is not self.canvas:
            gl.copy_framebuffer(self.finished, self.canvas)
        gl.finish()
        return 1000 * (time.perf_counter() - start)

    def turntable(self, frames: int) -> list[float]:
        self.frame(0)
        return [self.frame(number / frames) for number in range(frames)]

    def picture(self) -> Image.Image:
        self.frame(0)
        return Image.frombytes("RGB", self.size, self.finished.read()).transpose(Image.Transpose.FLIP_TOP_BOTTOM)
