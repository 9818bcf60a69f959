// Made by Bakehouse. Baking again overwrites this file.
// GLSL ES 3.00. Put "#version 300 es" before it, and "#define VERTEX" for the vertex stage.
// Upload images with their top row first, and draw both sides. The output is linear.
// Blend it by SRC_ALPHA, ONE_MINUS_SRC_ALPHA.
// With "#define BAKEHOUSE_LIBRARY" it has no main(), and ends in a function for each stage, for a shader of your own.
precision highp float;
precision highp sampler2D;

uniform highp sampler2D sky_map;
uniform float sky_strength;  // Scales the sky's light. Start with 1.0.
uniform vec2 portal_size;  // The opening's width and height in metres. Its sill is at the mesh's origin. Start with vec2(1.6, 2.3).
uniform vec2 portal_round;  // How round its upper and lower corners are, from 0 to 1. Start with vec2(0.0, 0.0).
uniform float portal_feather;  // The width of its soft edge, in metres. Start with 0.005.
uniform float portal_turn;  // Which way it looks into the room, in degrees anticlockwise from Blender's +Y. Start with 0.0.
uniform float portal_tilt;  // Tips the room so that its far end rises, in degrees. Start with 0.0.
uniform float portal_perspective;  // False perspective: above 0 the room narrows with depth, below 0 it flattens. Start with 0.0.
uniform vec3 portal_shift;  // Moves the opening in the room: right, inwards and up, in metres. Start with vec3(0.0, 0.0, 0.0).

const vec3 BAKED_ROOM_LOW = vec3(-2000.0, -2000.0, 2000.0);
const vec3 BAKED_ROOM_HIGH = vec3(2000.0, 2000.0, -2000.0);
const vec3 BAKED_AXES_X = vec3(1.0, 0.0, 0.0);
const vec3 BAKED_AXES_Y = vec3(0.0, 0.0, -1.0);
const vec3 BAKED_AXES_Z = vec3(0.0, 1.0, 0.0);
const float BAKED_UNITS_PER_METRE = 1.0;
const vec3 BAKED_FRAME_X = vec3(1.0, 0.0, 0.0);
const vec3 BAKED_FRAME_Y = vec3(0.0, 1.0, 0.0);
const vec3 BAKED_FRAME_Z = vec3(0.0, 0.0, 1.0);

// From the mesh's axes to Z up.
vec3 to_blender_axes(vec3 the_vector, vec3 axes_x, vec3 axes_y, vec3 axes_z) {
    vec3 v1 = vec3(dot(the_vector, axes_x), dot(the_vector, axes_y), dot(the_vector, axes_z));
    return v1;
}

// The unit direction in which the camera sees a point.
vec3 view_ray(vec3 position, vec4 eye) {
    vec3 v1 = position * eye.w - eye.xyz;
    return v1 / max(sqrt(dot(v1, v1)), 0.000000000001);
}

vec3 turned_about_z(vec3 the_vector, float degrees) {
    float v1 = cos(degrees * 0.017453292);
    float v2 = sin(degrees * 0.017453292);
    vec3 v3 = vec3(the_vector.x * v1 - the_vector.y * v2, the_vector.x * v2 + the_vector.y * v1, the_vector.z);
    return v3;
}

// How many times its length a ray runs before it leaves a box.
float way_out(vec3 start, vec3 ray, vec3 low, vec3 high) {
    vec3 v1 = vec3(float(0.0 < ray.x), float(0.0 < ray.y), float(0.0 < ray.z));
    vec3 v2 = ((high - start) * v1 + (start - low) * (1.0 - v1) + 0.0001) / max(abs(ray), vec3(0.000000001));
    return min(min(v2.x, v2.y), v2.z);
}

vec3 into_room(vec3 the_vector, float tilt, float turn) {
    float v1 = cos(tilt * 0.017453292);
    float v2 = sin(tilt * 0.017453292);
    vec3 v3 = vec3(the_vector.x, the_vector.y * v1 + the_vector.z * v2, the_vector.z * v1 - the_vector.y * v2);
    vec3 result4 = turned_about_z(v3, turn);
    return result4;
}

// Where a ray through a spot of the opening meets the walls, as seen from the point that the picture was taken at.
//
// The opening stands on the floor, in the wall behind that point. Where there is none, it is at the point.
vec3 room_point(vec2 spot, vec3 ray, vec2 portal_size, vec2 portal_round, float portal_feather, float portal_turn, float portal_tilt, float portal_perspective, vec3 portal_shift, vec3 low, vec3 high) {
    vec3 result1 = turned_about_z(vec3(0.0, -1.0, 0.0), portal_turn);
    float result2 = way_out(vec3(0.0, 0.0, 0.0), result1, low, high);
    float v3 = (float(-1500.0 < low.z) > 0.5 ? low.z + portal_size.y / 2.0 : 0.0);
    vec3 v4 = result1 * (float(result2 < 1500.0) > 0.5 ? result2 : 0.0) + vec3(0.0, 0.0, v3);
    vec3 v5 = vec3(spot.x, 0.0, spot.y);
    vec3 result6 = turned_about_z(portal_shift + v5, portal_turn);
    vec3 v7 = min(max(v4 + result6, low), high);
    vec3 result8 = into_room(ray + v5 * (ray.y * portal_perspective), portal_tilt, portal_turn);
    float result9 = way_out(v7, result8, low, high);
    return v7 + result8 * result9;
}

// From Z up to the mesh's axes.
vec3 to_mesh_axes(vec3 the_vector, vec3 axes_x, vec3 axes_y, vec3 axes_z) {
    vec3 v1 = axes_x * the_vector.x + axes_y * the_vector.y + axes_z * the_vector.z;
    return v1;
}

// Where a direction with Z up lies in Blender's panorama, whose top left is (0, 0).
vec2 panorama_uv(vec3 direction) {
    float v1 = 0.5 - atan(direction.y, direction.x + 0.000000000001) / 6.2831855;
    vec2 v2 = vec2(direction.x, direction.y);
    return vec2(v1, atan(sqrt(dot(v2, v2)), direction.z) / 3.1415927);
}

// The texture wraps, so the poles must not read past their rows.
vec3 panorama_color(vec3 direction, vec3 frame_x, vec3 frame_y, vec3 frame_z, sampler2D sky_map) {
    vec3 result1 = to_mesh_axes(direction, frame_x, frame_y, frame_z);
    vec2 result2 = panorama_uv(result1);
    float v3 = 0.5 / vec2(textureSize(sky_map, 0)).y;
    vec4 v4 = textureLod(sky_map, vec2(result2.x, min(max(result2.y, v3), 1.0 - v3)), 0.0);
    return v4.xyz;
}

// How far inside its edge a spot is, which is given from its middle.
float within_opening(vec2 spot, vec2 size, vec2 rounding) {
    float v1 = (float(0.0 < spot.y) > 0.5 ? rounding.x : rounding.y) * min(size.x, size.y);
    float v2 = v1 / 2.0;
    vec2 v3 = abs(spot) - size / 2.0 + v2;
    vec2 v4 = max(v3, vec2(0.0));
    return v2 - sqrt(dot(v4, v4)) - min(max(v3.x, v3.y), 0.0);
}

// Only the ray's hit on the portal's plane counts, so the mesh may be any that covers the opening on screen.
void portal_surface(vec3 position, vec4 eye, vec2 portal_size, vec2 portal_round, float portal_feather, float portal_turn, float portal_tilt, float portal_perspective, vec3 portal_shift, float sky_strength, vec3 room_low, vec3 room_high, vec3 axes_x, vec3 axes_y, vec3 axes_z, float units_per_metre, vec3 frame_x, vec3 frame_y, vec3 frame_z, sampler2D sky_map, out vec3 out_color, out float out_alpha) {
    vec3 result1 = to_blender_axes(position, axes_x, axes_y, axes_z);
    vec3 v2 = result1 / units_per_metre;
    vec3 result3 = view_ray(position, eye);
    vec3 result4 = to_blender_axes(result3, axes_x, axes_y, axes_z);
    vec3 v5 = v2 - result4 * (v2.y / max(result4.y, 0.00001));
    vec2 v6 = vec2(v5.x, v5.z - portal_size.y / 2.0);
    vec3 result7 = to_blender_axes(room_low, axes_x, axes_y, axes_z);
    vec3 result8 = to_blender_axes(room_high, axes_x, axes_y, axes_z);
    vec3 result9 = room_point(v6, result4, portal_size, portal_round, portal_feather, portal_turn, portal_tilt, portal_perspective, portal_shift, result7 / units_per_metre, result8 / units_per_metre);
    vec3 result10 = panorama_color(result9, frame_x, frame_y, frame_z, sky_map);
    float result11 = within_opening(v6, portal_size, portal_round);
    vec3 result12 = to_blender_axes(eye.xyz, axes_x, axes_y, axes_z);
    float v13 = min(max(result11 / max(portal_feather, 0.000001), 0.0), 1.0) * (float(result12.y < 0.0) * float(0.0 < result4.y));
    out_color = result10 * sky_strength;
    out_alpha = v13;
}

#ifdef BAKEHOUSE_LIBRARY
void bakehouse_surface(vec3 position, vec4 eye, out vec3 out_color, out float out_alpha) {
    vec3 baked_color;
    float baked_alpha;
    portal_surface(position, eye, portal_size, portal_round, portal_feather, portal_turn, portal_tilt, portal_perspective, portal_shift, sky_strength, BAKED_ROOM_LOW, BAKED_ROOM_HIGH, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_UNITS_PER_METRE, BAKED_FRAME_X, BAKED_FRAME_Y, BAKED_FRAME_Z, sky_map, baked_color, baked_alpha);
    out_color = baked_color;
    out_alpha = baked_alpha;
}
#else
uniform mat4 modelMatrix;
uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;


#ifdef VERTEX
in vec3 position;
out vec3 mesh_position;
flat out vec4 mesh_eye;
flat out mat3 normal_to_world;

void main() {
    mat4 view_to_mesh = inverse(viewMatrix * modelMatrix);
    mesh_eye = projectionMatrix[3][3] > 0.5 ? view_to_mesh[2] : view_to_mesh[3];
    normal_to_world = transpose(inverse(mat3(modelMatrix)));
    mesh_position = position;
    gl_Position = projectionMatrix * viewMatrix * modelMatrix * vec4(mesh_position, 1.0);
}
#else
uniform vec3 sunDirection;  // In the world, towards the sun.
uniform vec3 sunColor;
uniform vec3 ambientColor;
uniform float sunOcclusion;  // How much occlusion darkens the sun too. 0.7 suits most foliage.
in vec3 mesh_position;
flat in vec4 mesh_eye;
flat in mat3 normal_to_world;
out vec4 fragColor;

void main() {
    vec3 baked_color;
    float baked_alpha;
    portal_surface(mesh_position, mesh_eye, portal_size, portal_round, portal_feather, portal_turn, portal_tilt, portal_perspective, portal_shift, sky_strength, BAKED_ROOM_LOW, BAKED_ROOM_HIGH, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_UNITS_PER_METRE, BAKED_FRAME_X, BAKED_FRAME_Y, BAKED_FRAME_Z, sky_map, baked_color, baked_alpha);
    fragColor = vec4(baked_color, baked_alpha);
    // The depth is the mesh's own.
}
#endif
#endif
