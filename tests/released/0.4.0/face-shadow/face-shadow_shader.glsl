// Made by Bakehouse. Baking again overwrites this file.
// GLSL ES 3.00. Put "#version 300 es" before it, and "#define VERTEX" for the vertex stage.
// Upload images with their top row first, and draw both sides. The output is linear.
// It needs no blending.
// With "#define BAKEHOUSE_LIBRARY" it has no main(), and ends in a function for each stage, for a shader of your own.
precision highp float;
precision highp sampler2D;

uniform highp sampler2D color_map;
uniform highp sampler2D face_map;
uniform vec3 shade_color;  // Multiplies what is in shadow Start with vec3(0.66, 0.45, 0.5).
uniform float face_blend;  // How much of the face's shadow is the soft one Start with 0.2.
uniform vec3 tint;  // Multiplies the colour map Start with vec3(1.0, 1.0, 1.0).
uniform float vertex_tint;  // 1 multiplies it by the vertex colours too Start with 0.0.
uniform float face_softness;  // Half the width of the face's soft shadow, as a share of half a turn Start with 0.1.
uniform vec3 face_forward;  // Where the face looks, in the mesh's space. Set it as the head turns Start with vec3(0.0, 0.0, 1.0).
uniform vec3 face_up;  // Where the top of the head points, in the mesh's space. Set it as the head turns Start with vec3(0.0, 1.0, 0.0).

const vec4 BAKED_FACE_MIRROR = vec4(0.0, 0.0, 0.0, 1.0);

// The light's angle about the head, from -1 to 1. From straight above or below, it counts as in front.
float face_bearing(vec3 to_light, vec3 face_forward, vec3 face_up) {
    vec3 v1 = to_light / max(sqrt(dot(to_light, to_light)), 0.000000000001);
    vec3 v2 = face_up / max(sqrt(dot(face_up, face_up)), 0.000000000001);
    vec3 v3 = cross(v2, face_forward);
    vec3 v4 = v3 / max(sqrt(dot(v3, v3)), 0.000000000001);
    vec2 v5 = vec2(dot(v1, cross(v4, v2)), dot(v1, v4));
    float v6 = min(max((sqrt(dot(v5, v5)) - 0.0) / 0.25, 0.0), 1.0);
    float v7 = atan(v5.y + 0.000000001, v5.x) / 3.1415927 * (v6 * v6 * (3.0 - 2.0 * v6));
    return v7;
}

// The angles at which this point falls into the crisp and the soft shadow, for light from that side.
//
// The mirror is the line dot(xy, uv) = z. Where xy is 0, blue and alpha hold the other side. Red and green are for
// bearings with the sign of w.
vec2 face_angles(sampler2D face_map, vec2 uv, vec4 face_mirror, float bearing) {
    float v1 = float(bearing * face_mirror.w < 0.0);
    vec2 v2 = vec2(face_mirror.x, face_mirror.y);
    vec4 v3 = textureLod(face_map, uv - v2 * (2.0 * v1 * (dot(v2, uv) - face_mirror.z)), 0.0);
    vec2 v4 = (v1 * float(dot(v2, v2) < 0.5) > 0.5 ? vec2(v3.z, v3.w) : vec2(v3.x, v3.y));
    return v4;
}

// It narrows towards the front and the back, so that nothing jumps as the light changes sides.
float face_edge(float falls_at, float angle, float width) {
    float v1 = min(max(angle, 0.0009765625), 0.99902344);
    float v2 = min(width + 0.00001, min(v1, 1.0 - v1));
    float v3 = -v2;
    float v4 = min(max((falls_at - v1 - v3) / (v2 - v3), 0.0), 1.0);
    return v4 * v4 * (3.0 - 2.0 * v4);
}

// The face's crisp pattern of light, with the nose's shadow, and its soft transition.
void face_light(sampler2D face_map, vec2 uv, vec3 to_light, vec3 face_forward, vec3 face_up, vec4 face_mirror, float face_softness, out float out_crisp, out float out_soft) {
    float result1 = face_bearing(to_light, face_forward, face_up);
    vec2 result2 = face_angles(face_map, uv, face_mirror, result1);
    float result3 = face_edge(result2.x, abs(result1), face_softness / 30.0);
    float result4 = face_edge(result2.y, abs(result1), face_softness);
    out_crisp = result3;
    out_soft = result4;
}

// The crisp and the soft light, each 1 where it is lit. The UV has (0, 0) at the map's top left.
vec2 face_shadow(sampler2D face_map, vec2 uv, vec3 to_light, vec3 face_forward, vec3 face_up, vec4 face_mirror, float face_softness) {
    float crisp1;
    float soft2;
    face_light(face_map, uv, to_light, face_forward, face_up, face_mirror, face_softness, crisp1, soft2);
    return vec2(crisp1, soft2);
}

// The face takes its shadow from the map, and the rest from its normals.
void face_and_body(vec2 uv, vec2 uv_dx, vec2 uv_dy, vec3 vertex_color, vec3 normal, vec3 to_light, vec2 face_uv, float face_share, sampler2D color_map, sampler2D face_map, vec3 tint, float vertex_tint, vec3 shade_color, float face_blend, vec3 face_forward, vec3 face_up, vec4 face_mirror, float face_softness, out vec3 out_color, out float out_alpha) {
    vec4 v1 = textureGrad(color_map, uv, uv_dx, uv_dy);
    vec3 v2 = vec3(1.0, 1.0, 1.0);
    float v3 = min(max((dot(normal, to_light) - (-0.02)) / 0.04, 0.0), 1.0);
    vec2 result4 = face_shadow(face_map, face_uv, to_light, face_forward, face_up, face_mirror, face_softness);
    float v5 = mix(v3 * v3 * (3.0 - 2.0 * v3), mix(result4.x, result4.y, face_blend), face_share);
    vec3 v6 = v1.xyz * tint * mix(v2, vertex_color, vertex_tint) * mix(shade_color, v2, v5);
    out_color = v6;
    out_alpha = v1.w;
}

// For the face of your own mesh, with the map in its first UVs.
void face_alone(vec2 uv, vec2 uv_dx, vec2 uv_dy, vec3 vertex_color, vec3 to_light, sampler2D color_map, sampler2D face_map, vec3 tint, float vertex_tint, vec3 shade_color, float face_blend, vec3 face_forward, vec3 face_up, vec4 face_mirror, float face_softness, out vec3 out_color, out float out_alpha) {
    vec3 color1;
    float alpha2;
    face_and_body(uv, uv_dx, uv_dy, vertex_color, face_forward, to_light, uv, 1.0, color_map, face_map, tint, vertex_tint, shade_color, face_blend, face_forward, face_up, face_mirror, face_softness, color1, alpha2);
    out_color = color1;
    out_alpha = alpha2;
}

vec2 BakehouseFaceShadow(vec2 uv, vec3 to_light) {
    vec2 baked_result = face_shadow(face_map, uv, to_light, face_forward, face_up, BAKED_FACE_MIRROR, face_softness);
    return baked_result;
}

#ifdef BAKEHOUSE_LIBRARY
void bakehouse_surface(vec2 uv, vec2 uv_dx, vec2 uv_dy, vec3 vertex_color, vec3 to_light, out vec3 out_color, out float out_alpha) {
    vec3 baked_color;
    float baked_alpha;
    face_alone(uv, uv_dx, uv_dy, vertex_color, to_light, color_map, face_map, tint, vertex_tint, shade_color, face_blend, face_forward, face_up, BAKED_FACE_MIRROR, face_softness, baked_color, baked_alpha);
    out_color = baked_color;
    out_alpha = baked_alpha;
}
#else
uniform mat4 modelMatrix;
uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;


#ifdef VERTEX
in vec3 position;
in vec2 uv;
in vec4 color;
out vec3 mesh_position;
out vec2 mesh_uv;
out vec4 mesh_color;
flat out vec4 mesh_eye;
flat out mat3 normal_to_world;

void main() {
    mat4 view_to_mesh = inverse(viewMatrix * modelMatrix);
    mesh_eye = projectionMatrix[3][3] > 0.5 ? view_to_mesh[2] : view_to_mesh[3];
    normal_to_world = transpose(inverse(mat3(modelMatrix)));
    mesh_position = position;
    mesh_uv = uv;
    mesh_color = color;
    gl_Position = projectionMatrix * viewMatrix * modelMatrix * vec4(mesh_position, 1.0);
}
#else
uniform vec3 sunDirection;  // In the world, towards the sun.
uniform vec3 sunColor;
uniform vec3 ambientColor;
uniform float sunOcclusion;  // How much occlusion darkens the sun too. 0.7 suits most foliage.
in vec3 mesh_position;
in vec2 mesh_uv;
in vec4 mesh_color;
flat in vec4 mesh_eye;
flat in mat3 normal_to_world;
out vec4 fragColor;

void main() {
    vec3 baked_color;
    float baked_alpha;
    face_alone(mesh_uv, dFdx(mesh_uv), dFdy(mesh_uv), mesh_color.rgb, normalize(sunDirection * normal_to_world), color_map, face_map, tint, vertex_tint, shade_color, face_blend, face_forward, face_up, BAKED_FACE_MIRROR, face_softness, baked_color, baked_alpha);
    if (baked_alpha < 0.5) discard;
    fragColor = vec4(baked_color, 1.0);
    // The depth is the mesh's own.
}
#endif
#endif
