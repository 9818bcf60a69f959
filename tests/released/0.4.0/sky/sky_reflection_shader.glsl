// Made by Bakehouse. Baking again overwrites this file.
// GLSL ES 3.00. Put "#version 300 es" before it, and "#define VERTEX" for the vertex stage.
// Upload images with their top row first, and draw both sides. The output is linear.
// It needs no blending.
// With "#define BAKEHOUSE_LIBRARY" it has no main(), and ends in a function for each stage, for a shader of your own.
precision highp float;
precision highp sampler2D;

uniform highp sampler2D levels_map;
uniform float sky_strength;  // Scales the sky's light. Start with 1.0.
uniform float sky_turn;  // Turns the sky anticlockwise from above, in degrees. Start with 0.0.
uniform float exposure;  // The factor by which the engine scales the picture. Set it whenever that changes. Start with 1.0.
uniform float steadiness;  // At 1 the reflection is as bright on screen at any exposure. At 0 it follows the scene. Start with 1.0.
uniform float glints;  // Scales the sun in the reflection. Start with 1.0.
uniform vec3 reflection_color;  // The surface's linear colour. Start with vec3(0.9, 0.9, 0.9).
uniform float reflection_roughness;  // From 0 for a mirror to 1. Start with 0.2.
uniform float reflection_metallic;  // From 0 for paint or plastic to 1 for metal. Start with 1.0.

const vec3 BAKED_KEY_TOWARD = vec3(0.0, 1.0, 0.0);
const vec3 BAKED_KEY_COLOR = vec3(0.0, 0.0, 0.0);
const float BAKED_KEY_RADIUS = 0.0;
const vec3 BAKED_AXES_X = vec3(1.0, 0.0, 0.0);
const vec3 BAKED_AXES_Y = vec3(0.0, 0.0, -1.0);
const vec3 BAKED_AXES_Z = vec3(0.0, 1.0, 0.0);

// The unit direction in which the camera sees a point.
vec3 view_ray(vec3 position, vec4 eye) {
    vec3 v1 = position * eye.w - eye.xyz;
    return v1 / max(sqrt(dot(v1, v1)), 0.000000000001);
}

// From Z up to the mesh's axes.
vec3 to_mesh_axes(vec3 the_vector, vec3 axes_x, vec3 axes_y, vec3 axes_z) {
    vec3 v1 = axes_x * the_vector.x + axes_y * the_vector.y + axes_z * the_vector.z;
    return v1;
}

// A mesh's normal in the world. It holds for any scale, mirrored too.
vec3 placed_normal(vec3 normal, vec3 x, vec3 y, vec3 z) {
    vec3 v1 = cross(y, z);
    vec3 v2 = v1 * normal.x + cross(z, x) * normal.y + cross(x, y) * normal.z;
    vec3 v3 = v2 / dot(x, v1);
    return v3 / max(sqrt(dot(v3, v3)), 0.000000000001);
}

// From the mesh's axes to Z up.
vec3 to_blender_axes(vec3 the_vector, vec3 axes_x, vec3 axes_y, vec3 axes_z) {
    vec3 v1 = vec3(dot(the_vector, axes_x), dot(the_vector, axes_y), dot(the_vector, axes_z));
    return v1;
}

vec3 turned_about_z(vec3 the_vector, float degrees) {
    float v1 = cos(degrees * 0.017453292);
    float v2 = sin(degrees * 0.017453292);
    vec3 v3 = vec3(the_vector.x * v1 - the_vector.y * v2, the_vector.x * v2 + the_vector.y * v1, the_vector.z);
    return v3;
}

// From a direction of the world.
vec3 into_sky(vec3 direction, vec3 axes_x, vec3 axes_y, vec3 axes_z, float degrees) {
    vec3 result1 = to_blender_axes(direction, axes_x, axes_y, axes_z);
    vec3 result2 = turned_about_z(result1, -degrees);
    return result2;
}

// Where a direction with Z up lies in Blender's panorama, whose top left is (0, 0).
vec2 panorama_uv(vec3 direction) {
    float v1 = 0.5 - atan(direction.y, direction.x + 0.000000000001) / 6.2831855;
    vec2 v2 = vec2(direction.x, direction.y);
    return vec2(v1, atan(sqrt(dot(v2, v2)), direction.z) / 3.1415927);
}

// A cell's outer texels lie on the panorama's edges.
vec3 level_color(vec2 uv, float level, sampler2D levels_map) {
    float v1 = max(level - 1.0, 0.0);
    vec2 v2 = vec2(v1 - floor((v1 + 0.5) / 4.0) * 4.0, floor((v1 + 0.5) / 4.0) + 4.0);
    float v3 = float(level < 0.5);
    vec2 v4 = vec2(1.0, 0.5) * (v3 > 0.5 ? 1.0 : 0.25);
    vec2 v5 = 1.0 / vec2(textureSize(levels_map, 0));
    vec4 v6 = textureLod(levels_map, v2 * v4 * (1.0 - v3) + v5 * 0.5 + uv * (v4 - v5), 0.0);
    return v6.xyz;
}

// Between the two nearest levels. Engines make their own mips of an image, so these are cells of one texture.
vec3 blurred_color(vec3 direction, float roughness, sampler2D levels_map) {
    vec2 result1 = panorama_uv(direction);
    float v2 = min(max(roughness / 0.1, 0.0), 1.0);
    float v3 = v2 * v2 + min(max((roughness - 0.1) / 0.9, 0.0), 1.0) * 15.0;
    float v4 = min(floor(v3), 15.0);
    vec3 result5 = level_color(result1, v4, levels_map);
    vec3 result6 = level_color(result1, v4 + 1.0, levels_map);
    return mix(result5, result6, v3 - v4);
}

// GGX, widened by the sun's size, and with what a rough surface sends back only after further bounces.
float sun_glint(vec3 ray, vec3 facing, float roughness, vec3 toward, float radius) {
    float v1 = max(roughness * roughness, 0.008);
    float v2 = v1 * v1 + radius * radius / 8.0;
    vec3 v3 = toward - ray;
    float v4 = max(dot(facing, v3 / max(sqrt(dot(v3, v3)), 0.000000000001)), 0.0);
    float v5 = min(v4, 1.0);
    float v6 = v5 * v5 * (v2 - 1.0) + 1.0;
    float v7 = min(max(dot(facing, toward), 0.0), 1.0);
    float v8 = max(-dot(facing, ray), 0.0001);
    float v9 = v2 / (v6 * v6 * 3.1415927) * (0.5 / mix(2.0 * v7 * v8, v7 + v8, v1));
    float v10 = 1.0 - 0.62 * exp2(log2(max(v1, 0.00000000000000000001)) * 1.4);
    return v9 * v7 / v10;
}

// What a surface sends back under the sky and its sun, for an emission. `ray` and `facing` are in the world.
vec3 fake_reflection(vec3 ray, vec3 facing, vec3 color, float roughness, float metallic, float sky_strength, float sky_turn, float exposure, float steadiness, float glints, vec3 key_toward, vec3 key_color, float key_radius, vec3 axes_x, vec3 axes_y, vec3 axes_z, sampler2D levels_map) {
    vec3 result1 = into_sky(ray, axes_x, axes_y, axes_z, sky_turn);
    vec3 v2 = result1 / max(sqrt(dot(result1, result1)), 0.000000000001);
    vec3 result3 = into_sky(facing, axes_x, axes_y, axes_z, sky_turn);
    vec3 v4 = result3 / max(sqrt(dot(result3, result3)), 0.000000000001);
    vec3 v5 = mix(v2 - v4 * (2.0 * dot(v2, v4)), v4, roughness * roughness * roughness);
    vec3 result6 = blurred_color(v5, roughness, levels_map);
    vec3 v7 = key_color * glints;
    vec3 result8 = to_blender_axes(key_toward, axes_x, axes_y, axes_z);
    float result9 = sun_glint(v2, v4, roughness, result8, key_radius);
    vec3 v10 = mix(vec3(0.04, 0.04, 0.04), color, metallic);
    float v11 = exp2(log2(max(1.0 + dot(v2, v4), 0.00000000000000000001)) * 5.0);
    vec3 v12 = mix(v10, max(v10, vec3(1.0 - roughness)), v11);
    vec3 result13 = blurred_color(v4, 1.0, levels_map);
    vec3 v14 = result13 + v7 * (min(max(dot(v4, result8), 0.0), 1.0) / 3.1415927);
    vec3 v15 = (result6 + v7 * result9) * v12 + v14 * color * (1.0 - v12) * (1.0 - metallic);
    float v16 = log2(max(max(exposure, 0.000000001), 0.00000000000000000001));
    return v15 * (sky_strength / exp2(v16 * steadiness));
}

// Any mesh, mirroring the sky.
void reflection_surface(vec3 position, vec3 normal, vec4 eye, vec3 placement_x, vec3 placement_y, vec3 placement_z, vec3 placement_origin, vec3 reflection_color, float reflection_roughness, float reflection_metallic, float sky_strength, float sky_turn, float exposure, float steadiness, float glints, vec3 key_toward, vec3 key_color, float key_radius, vec3 axes_x, vec3 axes_y, vec3 axes_z, sampler2D levels_map, out vec3 out_color, out float out_alpha) {
    vec3 result1 = view_ray(position, eye);
    vec3 result2 = to_mesh_axes(result1, placement_x, placement_y, placement_z);
    vec3 v3 = result2 / max(sqrt(dot(result2, result2)), 0.000000000001);
    vec3 result4 = placed_normal(normal, placement_x, placement_y, placement_z);
    vec3 result5 = fake_reflection(v3, result4 * (float(0.0 < dot(v3, result4)) > 0.5 ? -1.0 : 1.0), reflection_color, reflection_roughness, reflection_metallic, sky_strength, sky_turn, exposure, steadiness, glints, key_toward, key_color, key_radius, axes_x, axes_y, axes_z, levels_map);
    out_color = result5;
    out_alpha = 1.0;
}

#ifdef BAKEHOUSE_LIBRARY
void bakehouse_surface(vec3 position, vec3 normal, vec4 eye, vec3 placement_x, vec3 placement_y, vec3 placement_z, vec3 placement_origin, out vec3 out_color, out float out_alpha) {
    vec3 baked_color;
    float baked_alpha;
    reflection_surface(position, normal, eye, placement_x, placement_y, placement_z, placement_origin, reflection_color, reflection_roughness, reflection_metallic, sky_strength, sky_turn, exposure, steadiness, glints, BAKED_KEY_TOWARD, BAKED_KEY_COLOR, BAKED_KEY_RADIUS, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, levels_map, baked_color, baked_alpha);
    out_color = baked_color;
    out_alpha = baked_alpha;
}
#else
uniform mat4 modelMatrix;
uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;


#ifdef VERTEX
in vec3 position;
in vec3 normal;
out vec3 mesh_position;
out vec3 mesh_normal;
flat out vec4 mesh_eye;
flat out mat3 normal_to_world;

void main() {
    mat4 view_to_mesh = inverse(viewMatrix * modelMatrix);
    mesh_eye = projectionMatrix[3][3] > 0.5 ? view_to_mesh[2] : view_to_mesh[3];
    normal_to_world = transpose(inverse(mat3(modelMatrix)));
    mesh_position = position;
    mesh_normal = normal;
    gl_Position = projectionMatrix * viewMatrix * modelMatrix * vec4(mesh_position, 1.0);
}
#else
uniform vec3 sunDirection;  // In the world, towards the sun.
uniform vec3 sunColor;
uniform vec3 ambientColor;
uniform float sunOcclusion;  // How much occlusion darkens the sun too. 0.7 suits most foliage.
in vec3 mesh_position;
in vec3 mesh_normal;
flat in vec4 mesh_eye;
flat in mat3 normal_to_world;
out vec4 fragColor;

void main() {
    vec3 baked_color;
    float baked_alpha;
    reflection_surface(mesh_position, normalize(mesh_normal) * (gl_FrontFacing ? 1.0 : -1.0), mesh_eye, modelMatrix[0].xyz, modelMatrix[1].xyz, modelMatrix[2].xyz, modelMatrix[3].xyz, reflection_color, reflection_roughness, reflection_metallic, sky_strength, sky_turn, exposure, steadiness, glints, BAKED_KEY_TOWARD, BAKED_KEY_COLOR, BAKED_KEY_RADIUS, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, levels_map, baked_color, baked_alpha);
    if (baked_alpha < 0.5) discard;
    fragColor = vec4(baked_color, 1.0);
    // The depth is the mesh's own.
}
#endif
#endif
