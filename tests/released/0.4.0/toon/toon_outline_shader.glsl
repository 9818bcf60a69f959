// Made by Bakehouse. Baking again overwrites this file.
// GLSL ES 3.00. Put "#version 300 es" before it, and "#define VERTEX" for the vertex stage.
// Upload images with their top row first, and draw back faces only. The output is linear.
// It needs no blending.
// With "#define BAKEHOUSE_LIBRARY" it has no main(), and ends in a function for each stage, for a shader of your own.
precision highp float;
precision highp sampler2D;

uniform highp sampler2D color_map;
uniform highp sampler2D outline_color_map;
uniform float outline_width;  // In pixels of a picture that is 1080 high. Start with 3.0.
uniform vec2 outline_range;  // The line keeps its pixels while the picture is between these many times the model's height. Start with vec2(0.25, 2.5).
uniform float outline_depth;  // How many widths the hull lies behind the mesh. More hides the inner lines. Start with 1.0.
uniform vec3 tint;  // Multiplies the colour map. Start with vec3(1.0, 1.0, 1.0).
uniform vec3 gradient_color;  // Tints the character at its feet. Start with vec3(0.72, 0.62, 0.76).
uniform float gradient_height;  // The share of its height at which that tint has faded. Start with 0.5.

const float BAKED_OUTLINE_HEIGHT = 1.324;
const float BAKED_V_UP = 0.0;

// The smoothed normal. It is stored in tangent space, so it has been skinned along with that.
//
// With no tangent, it is the mesh's own normal.
vec3 outline_direction(vec3 normal, vec3 tangent, vec3 bitangent, vec3 outline_normal) {
    vec3 v1 = tangent * outline_normal.x + bitangent * outline_normal.y + normal * outline_normal.z;
    vec3 v2 = (float(0.0 < dot(tangent, tangent)) > 0.5 ? v1 : normal);
    return v2 / max(sqrt(dot(v2, v2)), 0.000000000001);
}

// The line's width where the picture is this high. Closer than its range it grows, and farther it thins away.
float outline_size(float picture_height, float outline_height, float outline_width, vec2 outline_range) {
    float v1 = min(max(picture_height, outline_height * outline_range.x), outline_height * outline_range.y);
    return v1 * outline_width / 1080.0;
}

// Move a vertex across the view by the width times its alpha, and back, so that no sheet fights its hull.
vec3 outline_vertex(vec3 position, vec3 normal, vec3 tangent, vec3 bitangent, vec4 eye, vec3 view_x, vec3 view_y, vec3 view_z, vec4 lens, vec3 outline_normal, float vertex_alpha, float outline_height, float outline_width, vec2 outline_range, float outline_depth) {
    vec3 result1 = outline_direction(normal, tangent, bitangent, outline_normal);
    vec3 v2 = vec3(dot(result1, view_x), dot(result1, view_y), dot(result1, view_z));
    vec3 v3 = v2 / max(sqrt(dot(v2, v2)), 0.000000000001);
    float v4 = sqrt(dot(view_y, view_y));
    vec3 v5 = v3 * vec3(1.0, 1.0, 0.0);
    vec3 v6 = (view_x * v3.x + view_y * v3.y) / (v4 * max(sqrt(dot(v5, v5)), 0.3));
    vec3 v7 = eye.xyz - position * eye.w;
    vec3 v8 = v6 * vertex_alpha - v7 / max(sqrt(dot(v7, v7)), 0.000000000001) * outline_depth;
    float v9 = dot(eye.xyz - position, view_z / max(sqrt(dot(view_z, view_z)), 0.000000000001));
    float result10 = outline_size(2.0 * lens.y * mix(v4, v9, eye.w), outline_height, outline_width, outline_range);
    return position + v8 * result10;
}

vec2 in_maps(vec2 map_uv, float v_up) {
    return vec2(map_uv.x, (v_up > 0.5 ? 1.0 - map_uv.y : map_uv.y));
}

// The colour of the line round this point.
vec3 line_color(vec2 map_uv, float v_up, sampler2D outline_color_map) {
    vec2 result1 = in_maps(map_uv, v_up);
    return textureLod(outline_color_map, result1, 0.0).xyz;
}

// The colour, tinted towards the feet. That sets a character on the ground, and draws the eye to its face.
vec3 height_gradient(vec3 color, float gradient, vec3 gradient_color, float gradient_height) {
    float v1 = max((gradient - 0.0) / (max(gradient_height, 0.0001) - 0.0), 0.0);
    float v2 = min(v1, 1.0);
    vec3 v3 = mix(gradient_color, vec3(1.0, 1.0, 1.0), v2 * v2 * (3.0 - 2.0 * v2));
    return color * v3;
}

// A line in each part's own dark colour. Where the colour map cuts the mesh out, it cuts the hull out too.
void outline_surface(vec2 uv, vec2 uv_dx, vec2 uv_dy, vec2 map_uv, float v_up, float gradient, vec3 gradient_color, float gradient_height, vec3 tint, sampler2D color_map, sampler2D outline_color_map, out vec3 out_color, out float out_alpha) {
    vec3 result1 = line_color(map_uv, v_up, outline_color_map);
    vec3 result2 = height_gradient(result1, gradient, gradient_color, gradient_height);
    out_color = result2;
    out_alpha = textureGrad(color_map, uv, uv_dx, uv_dy).w;
}

#ifdef BAKEHOUSE_LIBRARY
void bakehouse_vertex(vec3 position, vec3 normal, vec3 tangent, vec3 bitangent, vec4 eye, vec3 view_x, vec3 view_y, vec3 view_z, vec4 lens, float vertex_alpha, vec2 uv4, vec2 uv5, out vec3 out_result) {
    vec3 baked_result = outline_vertex(position, normal, tangent, bitangent, eye, view_x, view_y, view_z, lens, vec3(uv4.x, uv4.y, uv5.x), vertex_alpha, BAKED_OUTLINE_HEIGHT, outline_width, outline_range, outline_depth);
    out_result = baked_result;
}

void bakehouse_surface(vec2 uv, vec2 uv_dx, vec2 uv_dy, vec2 uv1, vec2 uv5, out vec3 out_color, out float out_alpha) {
    vec3 baked_color;
    float baked_alpha;
    outline_surface(uv, uv_dx, uv_dy, vec2(uv1.x, uv1.y), BAKED_V_UP, float(uv5.y), gradient_color, gradient_height, tint, color_map, outline_color_map, baked_color, baked_alpha);
    out_color = baked_color;
    out_alpha = baked_alpha;
}
#else
uniform mat4 modelMatrix;
uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;
// The standard input `lens`. The clip space's depth runs from `least` to 1, either way round.
vec4 lens_of(mat4 projection, float least) {
    vec4 one = inverse(projection) * vec4(0.0, 0.0, least, 1.0);
    vec4 other = inverse(projection) * vec4(0.0, 0.0, 1.0, 1.0);
    vec2 ends = abs(vec2(one.z, other.z)) / max(abs(vec2(one.w, other.w)), 1e-9);
    return vec4(1.0 / abs(projection[0][0]), 1.0 / abs(projection[1][1]), min(ends.x, ends.y), max(ends.x, ends.y));
}


#ifdef VERTEX
in vec3 position;
in vec2 uv;
in vec2 uv1;
in vec2 uv5;
in vec3 normal;
in vec4 tangent;
in vec4 color;
in vec2 uv4;
out vec3 mesh_position;
out vec2 mesh_uv;
out vec2 mesh_uv1;
out vec2 mesh_uv5;
flat out vec4 mesh_eye;
flat out mat3 normal_to_world;

void main() {
    mat4 view_to_mesh = inverse(viewMatrix * modelMatrix);
    mesh_eye = projectionMatrix[3][3] > 0.5 ? view_to_mesh[2] : view_to_mesh[3];
    normal_to_world = transpose(inverse(mat3(modelMatrix)));
    vec3 baked_result = outline_vertex(position, normal, tangent.xyz, cross(normal, tangent.xyz) * tangent.w, mesh_eye, inverse(viewMatrix * modelMatrix)[0].xyz, inverse(viewMatrix * modelMatrix)[1].xyz, inverse(viewMatrix * modelMatrix)[2].xyz, lens_of(projectionMatrix, -1.0), vec3(uv4.x, uv4.y, uv5.x), color.a, BAKED_OUTLINE_HEIGHT, outline_width, outline_range, outline_depth);
    mesh_position = baked_result;
    mesh_uv = uv;
    mesh_uv1 = uv1;
    mesh_uv5 = uv5;
    gl_Position = projectionMatrix * viewMatrix * modelMatrix * vec4(mesh_position, 1.0);
}
#else
uniform vec3 sunDirection;  // In the world, towards the sun.
uniform vec3 sunColor;
uniform vec3 ambientColor;
uniform float sunOcclusion;  // How much occlusion darkens the sun too. 0.7 suits most foliage.
in vec3 mesh_position;
in vec2 mesh_uv;
in vec2 mesh_uv1;
in vec2 mesh_uv5;
flat in vec4 mesh_eye;
flat in mat3 normal_to_world;
out vec4 fragColor;

void main() {
    vec3 baked_color;
    float baked_alpha;
    outline_surface(mesh_uv, dFdx(mesh_uv), dFdy(mesh_uv), vec2(mesh_uv1.x, mesh_uv1.y), BAKED_V_UP, float(mesh_uv5.y), gradient_color, gradient_height, tint, color_map, outline_color_map, baked_color, baked_alpha);
    if (baked_alpha < 0.5) discard;
    fragColor = vec4(baked_color, 1.0);
    // The depth is the mesh's own.
}
#endif
#endif
