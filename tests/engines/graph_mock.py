"""A stand-in for Unity and Unreal, which cannot run here. It wires a bake's nodes as the file's comments say.

glslang compiles the HLSL, SPIRV-Cross makes GLSL of it, and Mesa draws the mesh that ufbx read. So it shows that the
functions are right for an engine that behaves as its documentation says. It cannot show that the engine does.
"""

import re
import subprocess

import moderngl
import numpy as np
from fbx_reader import corners_of, load
from opengl import bind_texture
from reference import BACKDROP, PLANE, SIDE, SKY, SUN, Drawing

from bakehouse.core.baked import blender_matrix, target_matrix
from bakehouse.core.images import read_image
from bakehouse.core.targets import Target
from bakehouse.core.texture import green_flipped, to_rgba, to_srgb
from bakehouse.shading.backends.text import HLSL, literal

ATTRIBUTES = {"position": 3, "normal": 3, "tangent": 3, "bitangent": 3, "color": 3, "alpha": 1, "uv": 2}
ATTRIBUTES |= {f"uv{channel}": 2 for channel in range(1, 8)}
FIELDS = "".join(f"float{width} {name} : TEXCOORD{at}; " for at, (name, width) in enumerate(ATTRIBUTES.items()))
PORTS = {"Float": "float", "Vector 2": "float2", "Vector 3": "float3", "Vector 4": "float4"}
PIN = re.compile(r"//   (\w+) +(Vector \d|Texture 2D|\w+) +(.*)")
WORLD = "mul(MODEL, float4(corner.position, 1)).xyz"
UNITY_HEAD = """
#define UNITY_GRAPHFUNCTIONS_INCLUDED
#define UNITY_MATRIX_M MODEL
#define UNITY_MATRIX_V VIEW
#define UNITY_MATRIX_P PROJECTION
#define SHADERGRAPH_OBJECT_POSITION transpose(MODEL)[3].xyz
#define _WorldSpaceCameraPos CAMERA
#define _ProjectionParams CLIPS.xxyy
struct UnityTexture2D { Texture2D tex; SamplerState samplerstate; };
"""
UNREAL_HEAD = """
struct View { float4x4 ViewToTranslatedWorld; float4x4 ViewToClip; float NearPlane; };
static View ResolvedView = { VIEW_TO_WORLD, PROJECTION, CLIPS.x };
"""
# What each stock node gives, by the start of a pin's comment.
NODES = {
    "unity": {
        **{f"{name}, in Object": f"corner.{name.split()[0].lower()}" for name in ("Position", "Normal Vector")},
        **{f"{name} Vector, in Object": f"corner.{name.lower()}" for name in ("Tangent", "Bitangent")},
        **{f"UV, channel UV{channel}": f"corner.uv{channel or ''}" for channel in range(8)},
        "Is Front Face": "is_front",
        "Screen Position, in Pixel": "Parameters.SvPosition.xy",
        "Main Light Direction": "-TO_SUN",
    },
    "unreal": {
        "Absolute World Position": WORLD,
        "VertexNormalWS": "corner.normal",
        "VertexTangentWS": "mul((float3x3)MODEL, corner.tangent)",
        "(0, -1, 0) through a Transform from Tangent": "mul((float3x3)MODEL, corner.bitangent)",
        **{
            f"{unit} through a Transform from Instance": f"mul((float3x3)MODEL, float3{unit})"
            for unit in ((1, 0, 0), (0, 1, 0), (0, 0, 1))
        },
        "(0, 0, 0) through a TransformPosition": "mul(MODEL, float4(0, 0, 0, 1)).xyz",
        **{f"TextureCoordinate {channel}": f"corner.uv{channel or ''}" for channel in range(8)},
        "TwoSidedSign": "(is_front ? 1.0 : -1.0)",
        "Camera Position": "CAMERA",
        "Shadow Pass Switch": "0.0",
        "SkyAtmosphereLightDirection": "TO_SUN",
    },
}
# What the engine does before the Vertex node, after it, and after the Surface node.
STEPS = {
    "unity": (
        "",
        "corner.position = Position; corner.normal = Normal; corner.tangent = Tangent;",
        "Normal = normalize(mul(Normal, (float3x3)FROM_WORLD));",
    ),
    "unreal": (
        "corner.normal = normalize(mul(corner.normal, (float3x3)FROM_WORLD));",
        "corner.position += mul((float3x3)FROM_WORLD, Offset); corner.normal = Normal;",
        "",
    ),
}


def head_of(target, **matrices):
    """What the engine has declared before it includes a file."""
    names = ("MODEL", "VIEW", "PROJECTION", "VIEW_TO_WORLD", "FROM_WORLD")
    values = {name: ", ".join(map(str, np.ravel(matrices.get(name, np.eye(4))))) for name in names}
    lines = [f"static float4x4 {name} = float4x4({each});" for name, each in values.items()]
    lines += [
        f"static const float3 {name} = {literal(HLSL, matrices.get(name, (0, 0, 1)))};"
        for name in ("CAMERA", "TO_SUN", "CLIPS")
    ]
    return "\n".join(lines) + (UNITY_HEAD if target == "unity" else UNREAL_HEAD)


def wired(source, stage, target, values):
    """Statements that run a stage's node, and leave each output in a variable of its name. Also its textures."""
    comment = re.search(rf"// Custom[^\n]*_{stage}\b.*\n(?://.*\n)+", source)
    if not comment:
        return "", []
    inputs, outputs = (PIN.findall(each) for each in re.split(r"// Output.*", comment[0]))
    nodes, textures = (
        NODES[target]
        | {"Vertex Color": "corner.color", "The alpha of Vertex": "corner.alpha.x", "Time": str(values["time"])},
        [],
    )
    lines = [f"{PORTS.get(kind, kind)} {name};" for name, kind, _ in outputs if name != "return"]
    arguments = []
    for name, kind, wire in inputs:
        if kind.startswith("Texture"):
            textures.append(name)
            lines += [f"UnityTexture2D {name}_; {name}_.tex = {name}; {name}_.samplerstate = {name}Sampler;"] * (
                target == "unity"
            )
            arguments.append(f"{name}_")
            continue
        is_control = "Start with" in wire
        value = literal(HLSL, values[name]) if is_control else next(nodes[key] for key in nodes if wire.startswith(key))
        lines += [f"{kind} {name} = {value};"] * (target == "unreal")
        arguments.append(value)
    if target == "unity":
        name = re.search(r"Name: (\w+)", comment[0])[1]
        return "\n".join([*lines, f"{name}_float({', '.join(arguments + [each[0] for each in outputs])});"]), textures
    return "\n".join([*lines, re.search(r"Code: (.*) return \w+;", comment[0])[1]]), textures


def compiled(source, stage, folder):
    (folder / "main.hlsl").write_text(source, "utf-8")
    words = ["-D", "-V", "-S", stage, "-e", stage, "--auto-map-locations", "--auto-map-bindings", "-o", "main.spv"]
    subprocess.run(["glslangValidator", "--quiet", *words, "main.hlsl"], cwd=folder, check=True)
    words = ["--version", "410", "--no-420pack-extension", "--no-es", "--separate-shader-objects", "main.spv"]
    return subprocess.run(["spirv-cross", *words], cwd=folder, check=True, capture_output=True, text=True).stdout


class Mock:
    """Draws a shot of the gltf bake with the files of the same job for Unity or Unreal."""

    def __init__(self, gl, bake, shot, folder):
        self.gl, self.bake, self.shot, self.folder = gl, bake, shot, folder
        self.target = bake.job.common.target
        self.change = np.eye(4)
        self.change[:3, :3] = (blender_matrix(Target.GLTF) @ target_matrix(self.target)).T
        self.unit = self.target.conventions.units_per_metre

    def picture(self):
        color, depth = self.gl.texture((SIDE, SIDE), 4, dtype="f4"), self.gl.depth_renderbuffer((SIDE, SIDE))
        frame = self.gl.framebuffer(color, depth)
        frame.use()
        near, far = self.shot.near, self.shot.far if self.target == "unity" else 1e9  # Unreal has no far plane.
        cut = far * (self.shot.cut - near) / (self.shot.cut * (far - near)) if self.shot.cut else 1.0
        frame.clear(*np.divide(BACKDROP, 255), depth=cut)
        self.gl.front_face = "cw" if np.linalg.det(self.shot.placement) < 0 else "ccw"
        for drawing in Drawing(self.shot.baked, self.shot).passes:
            self._set_up(drawing.shader, frame)
            for corners, (_, values, lent) in zip(self._parts(), drawing.parts(), strict=True):
                self._draw(corners, *drawing.given(values, lent), near * self.unit, far * self.unit)
        linear = np.frombuffer(color.read(), np.float32).reshape(SIDE, SIDE, 4)[::-1, :, :3]
        return np.uint8(to_srgb(np.clip(linear, 0, 1)) * 255 + 0.5)

    def _set_up(self, role, frame):
        """As the file says to set the material."""
        self.role, self.source = role, self.bake.files[role].path.read_text("utf-8")
        said = re.search(r"The material's settings: (.*)", self.source)[1]
        self.is_lit, self.is_cut = "Unlit" not in said, bool(re.search("Opaque|Masked", said))
        culled = "back" if re.search("Face Front|Sided off", said) else "front" if "Face Back" in said else ""
        self.gl.enable_only(
            moderngl.DEPTH_TEST | moderngl.BLEND * (not self.is_cut) | moderngl.CULL_FACE * bool(culled)
        )
        self.gl.cull_face, frame.depth_mask = culled or "back", self.is_cut
        over = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA
        self.gl.blend_func = (moderngl.DST_COLOR, moderngl.ZERO) if re.search("Multiply|Modulate", said) else over

    def _parts(self):
        if self.shot.level not in self.bake.files:
            frame = {"normal": (0, 1, 0), "tangent": (1, 0, 0), "bitangent": (0, 0, -1)}
            corners = {"position": PLANE, **{name: np.tile(each, (2, 3, 1)) for name, each in frame.items()}}
            uv = PLANE[..., ::2] * (0.5, -0.5 if self.target == "unity" else 0.5) + 0.5
            return [{name: each @ self.change[:3, :3].T for name, each in corners.items()} | {"uv": uv}]
        mesh = load(self.bake.files[self.shot.level].path)["meshes"][0]
        corners, slots = corners_of(mesh, self.target)
        return [{name: each[slots == slot] for name, each in corners.items()} for slot in np.unique(slots)]

    def _draw(self, corners, values, maps, near, far):
        # A control whose default differs between the targets is in their axes or unit, and the shot leaves it alone.
        own, gltf = (each.files[self.role].import_settings["controls"] for each in (self.bake, self.shot.baked))
        values = values | {
            name: each for name, each in own.items() if each != gltf[name] and name not in self.shot.controls
        }
        values |= (
            {"wind": self.change[:3, :3] @ self.shot.controls["wind"] / self.unit}
            if "wind" in self.shot.controls
            else {}
        )
        (vertex, first), (surface, second) = (
            wired(self.source, each, self.target, values) for each in ("Vertex", "Surface")
        )
        text = self._shader(vertex, surface, dict.fromkeys(first + second), near, far)
        program = self.gl.program(*(compiled(text, stage, self.folder) for stage in ("vert", "frag")))
        for unit, name in enumerate(each for each in program if each.startswith("SPIRV_Cross_Combined")):
            self._bind(program, name, unit, re.search(r"Combined(\w+?)_map", name)[1], maps)
        shape, buffers = corners["position"].shape[:2], []
        for name, width in ATTRIBUTES.items():
            if f"corner_{name}" in program:
                data = np.float32(corners.get(name, np.ones((*shape, width))))
                buffers.append((self.gl.buffer(data.tobytes()), f"{width}f", f"corner_{name}"))
        self.gl.vertex_array(program, buffers).render()

    def _shader(self, vertex, surface, textures, near, far):
        shot, (before, moved, shaded) = self.shot, STEPS[self.target]
        model = self.change @ shot.placement @ np.linalg.inv(self.change)
        view = np.diag([self.unit] * 3 + [1]) @ np.linalg.inv(self.change @ shot.camera)
        depth = (0, 0, (far + near) / (near - far), 2 * far * near / (near - far))
        head = head_of(
            self.target,
            MODEL=model,
            FROM_WORLD=np.linalg.inv(model),
            VIEW=view,
            VIEW_TO_WORLD=(np.linalg.inv(view) * (1, 1, -1, 1)).T,  # Unreal's rows are the axes, and its Z is forward.
            PROJECTION=[(shot.zoom, 0, 0, 0), (0, shot.zoom, 0, 0), depth, (0, 0, -1, 0)],
            CAMERA=(self.change @ shot.camera)[:3, 3],
            CLIPS=(near, far, 0),
            TO_SUN=self.change[:3, :3] @ shot.sun / self.unit,
        )
        given = (
            each
            for each in moved.split(";")
            if re.search(r"(\w+)\)?$", each) and re.search(r"(\w+)\)?$", each)[1] + ";" in vertex
        )
        offset = "DepthOffset" if "DepthOffset" in surface else "0.0"
        alpha = re.search(r"float (Alpha|Opacity\w*);", surface)[1]
        glow = "Emissive" if self.target == "unreal" else "Emission" if self.is_lit else "BaseColor"
        lit = f"BaseColor * (1 - Metallic) * ({SKY} * Occlusion + {SUN} * max(dot(Normal, TO_SUN), 0)) + " * self.is_lit
        return f"""{head}\n{self.source}
{"".join(f"Texture2D {name}; SamplerState {name}Sampler; " for name in textures)}
struct Corner {{ {FIELDS} }};
struct Pixel {{ float4 SvPosition : SV_Position; }};
float4 vert(inout Corner corner) : SV_Position {{
    {before}\n{vertex}\n{"".join(f"{each};" for each in given)}
    return mul(PROJECTION, mul(VIEW, float4({WORLD}, 1)));
}}
float4 frag(Corner corner, Pixel Parameters, bool is_front : SV_IsFrontFace, out float depth : SV_Depth) : SV_Target {{
    {surface}\n{shaded * self.is_lit}
    {f"clip({alpha} - 0.5);" * self.is_cut}
    float4 clipped = mul(PROJECTION, mul(VIEW, float4({WORLD}, 1)) - float4(0, 0, {offset}, 0));
    depth = clipped.z / clipped.w * 0.5 + 0.5;
    return float4({lit}{glow}, {alpha});
}}"""

    def _bind(self, program, name, unit, role, maps):
        """The bake's own file by its recorded settings, or else what a user would assign."""
        file = self.bake.files.get(self.bake.files[self.role].import_settings["maps"].get(role))
        if file and role not in self.shot.maps:
            pixels, settings = to_rgba(read_image(file.path)), file.import_settings
        else:
            pixels, is_normal = maps[role].stored, role == "normal"
            pixels = green_flipped(pixels) if is_normal and self.target == "unreal" else pixels
            settings = {
                "srgb": maps[role].srgb,
                "wrap": "repeat" * maps[role].wrap,
                "mipmaps": True,
                "normal_map": is_normal,
            }
        if self.target == "unity":
            pixels = pixels[::-1, :, [3, 1, 1, 0] if settings["normal_map"] else [0, 1, 2, 3]]  # DXT5nm.
        wraps = settings["wrap"] == "repeat"
        texture = bind_texture(self.gl, program, name, unit, pixels, settings["srgb"], wraps, settings["mipmaps"])
        texture.filter = (moderngl.LINEAR_MIPMAP_LINEAR if settings["mipmaps"] else moderngl.LINEAR, moderngl.LINEAR)
