// Made by Bakehouse. Baking again overwrites this file.
// GLSL ES 3.00. Put "#version 300 es" before it, and "#define VERTEX" for the vertex stage.
// Upload images with their top row first, and draw both sides. The output is linear.
// With "#define BAKEHOUSE_LIBRARY" it has no main(), and ends in a function for each stage, for a shader of your own.
precision highp float;
precision highp sampler2D;

uniform highp sampler2D volume_map;
uniform float playback_speed;  // The volume plays at time * playback_speed + playback_offset. Start with 1.0.
uniform float playback_offset;  // In seconds. Start with 0.0.
uniform float playback_repeat;  // 1 starts the volume again after its end, and 0 keeps its last frame. Start with 1.0.
uniform float vane_speed;  // The speed at which a vane has half its full length, in m/s. Start with 2.0.
uniform vec3 vane_color;  // Of the vanes. Start with vec3(0.1, 0.45, 1.0).

const vec3 BAKED_AXES_X = vec3(1.0, 0.0, 0.0);
const vec3 BAKED_AXES_Y = vec3(0.0, 0.0, -1.0);
const vec3 BAKED_AXES_Z = vec3(0.0, 1.0, 0.0);
const float BAKED_UNITS_PER_METRE = 1.0;
const vec3 BAKED_VOLUME_CORNER = vec3(-3.9177802, -0.29514888, 3.9297166);
const float BAKED_VOLUME_EXTENT = 8.0;
const float BAKED_VOLUME_START = 0.041666668;
const float BAKED_VOLUME_RATE = 24.0;
const float BAKED_VOLUME_ZERO = 0.0;
const float BAKED_VOLUME_SCALE = 1.0;
const vec2 BAKED_VOLUME_BOOK_CELL = vec2(8.0, 8.0);
const vec2 BAKED_VOLUME_BOOK_GRID = vec2(5.0, 5.0);
const float BAKED_VOLUME_BOOK_FRAMES = 6.0;
const float BAKED_VOLUME_BOOK_SLICES = 4.0;
const float BAKED_VOLUME_BOOK_WRAPS = 0.0;
const float BAKED_VOLUME_BOOK_LOOPS = 1.0;

vec3 in_world(vec3 the_point, vec3 placement_x, vec3 placement_y, vec3 placement_z, vec3 placement_origin) {
    vec3 v1 = placement_origin + placement_x * the_point.x + placement_y * the_point.y;
    return v1 + placement_z * the_point.z;
}

// From the mesh's axes to Z up.
vec3 to_blender_axes(vec3 the_vector, vec3 axes_x, vec3 axes_y, vec3 axes_z) {
    vec3 v1 = vec3(dot(the_vector, axes_x), dot(the_vector, axes_y), dot(the_vector, axes_z));
    return v1;
}

// The UV in a cell, which is seen from above with Blender's Y up, and the height in the same measure.
vec3 map_place(vec3 the_point, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 corner, float extent) {
    vec3 result1 = to_blender_axes(the_point - corner, axes_x, axes_y, axes_z);
    vec3 v2 = result1 / extent;
    return vec3(v2.x, 1.0 - v2.y, v2.z);
}

// The two of `count` steps on either side of a place. Past the ends it wraps round, or else stops.
void between_steps(float place, float count, float wraps, out float out_before, out float out_after, out float out_share) {
    float v1 = place / count;
    float v2 = (wraps > 0.5 ? (v1 - floor(v1)) * count : min(max(place, 0.0), count - 1.0));
    float v3 = min(max(floor(v2), 0.0), count - 1.0);
    float v4 = (float(v3 < count - 1.5) > 0.5 ? v3 + 1.0 : v3 * (1.0 - wraps));
    out_before = v3;
    out_after = v4;
    out_share = v2 - v3;
}

// One cell, whose top left corner is the UV (0, 0).
vec4 flipbook_cell(sampler2D cells, vec2 book_cell, vec2 book_grid, float book_frames, float book_slices, float book_wraps, float book_loops, vec2 uv, float index) {
    vec2 v1 = vec2(index - floor((index + 0.5) / book_grid.x) * book_grid.x, floor((index + 0.5) / book_grid.x));
    vec2 v2 = (book_wraps > 0.5 ? (uv - floor(uv)) * book_cell + 1.0 : min(max(uv * book_cell, vec2(0.5)), book_cell - 0.5));
    vec4 v3 = textureLod(cells, (v1 + v2 / (book_cell + 2.0 * book_wraps)) / book_grid, 0.0);
    return v3;
}

// Two reads of one whole frame. W runs from 0 under the first slice to 1 over the last.
vec4 flipbook_slices(sampler2D cells, vec2 book_cell, vec2 book_grid, float book_frames, float book_slices, float book_wraps, float book_loops, vec3 uvw, float frame) {
    vec2 v1 = vec2(uvw.x, uvw.y);
    float v2 = frame * book_slices;
    float before3;
    float after4;
    float share5;
    between_steps(uvw.z * book_slices - 0.5, book_slices, book_wraps, before3, after4, share5);
    vec4 result6 = flipbook_cell(cells, book_cell, book_grid, book_frames, book_slices, book_wraps, book_loops, v1, v2 + before3);
    vec4 result7 = flipbook_cell(cells, book_cell, book_grid, book_frames, book_slices, book_wraps, book_loops, v1, v2 + after4);
    return mix(result6, result7, share5);
}

// Four reads, between slices and between frames.
vec4 flipbook_volume(sampler2D cells, vec2 book_cell, vec2 book_grid, float book_frames, float book_slices, float book_wraps, float book_loops, vec3 uvw, float frame) {
    float before1;
    float after2;
    float share3;
    between_steps(frame, book_frames, book_loops, before1, after2, share3);
    vec4 result4 = flipbook_slices(cells, book_cell, book_grid, book_frames, book_slices, book_wraps, book_loops, uvw, before1);
    vec4 result5 = flipbook_slices(cells, book_cell, book_grid, book_frames, book_slices, book_wraps, book_loops, uvw, after2);
    return mix(result4, result5, share3);
}

// The local wind at a point of the world, in units a second, to be added to the global wind.
//
// It fades away towards the volume's sides and top, and under its floor.
vec3 volume_wind(vec3 the_point, float time, float playback_speed, float playback_offset, float playback_repeat, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 volume_corner, float volume_extent, float volume_start, float volume_rate, float volume_zero, float volume_scale, vec2 volume_book_cell, vec2 volume_book_grid, float volume_book_frames, float volume_book_slices, float volume_book_wraps, float volume_book_loops, sampler2D volume_map) {
    vec3 result1 = map_place(the_point, axes_x, axes_y, axes_z, volume_corner, volume_extent);
    vec3 v2 = result1 * volume_book_cell.x;
    float v3 = (time * playback_speed + playback_offset - volume_start) * volume_rate;
    float v4 = floor((v3 + 0.5) / volume_book_frames) * volume_book_frames * playback_repeat;
    vec4 result5 = flipbook_volume(volume_map, volume_book_cell, volume_book_grid, volume_book_frames, volume_book_slices, volume_book_wraps, volume_book_loops, vec3(result1.x, result1.y, v2.z / volume_book_slices), v3 - v4);
    float v6 = min(min(v2.x, volume_book_cell.x - v2.x), min(v2.y, volume_book_cell.y - v2.y));
    float v7 = (min(v6, min(v2.z + 2.0, volume_book_slices - v2.z)) - 0.0) / 2.0;
    float v8 = min(max(v7, 0.0), 1.0);
    vec3 v9 = (result5.xyz - volume_zero) * (volume_scale * (v8 * v8 * (3.0 - 2.0 * v8)));
    return v9;
}

// A direction of the world as the plant feels it, whatever its scale.
vec3 in_plant(vec3 force, vec3 placement_x, vec3 placement_y, vec3 placement_z, vec3 placement_origin) {
    vec3 v1 = placement_x / max(sqrt(dot(placement_x, placement_x)), 0.000000000001);
    vec3 v2 = placement_y / max(sqrt(dot(placement_y, placement_y)), 0.000000000001);
    vec3 v3 = placement_z / max(sqrt(dot(placement_z, placement_z)), 0.000000000001);
    return vec3(dot(force, v1), dot(force, v2), dot(force, v3));
}

// A vane points down the wind, and shrinks away in still air.
void turning_vanes(vec3 position, vec3 normal, vec3 tangent, vec3 pivot, vec3 placement_x, vec3 placement_y, vec3 placement_z, vec3 placement_origin, float time, float playback_speed, float playback_offset, float playback_repeat, float vane_speed, vec3 axes_x, vec3 axes_y, vec3 axes_z, float units_per_metre, vec3 volume_corner, float volume_extent, float volume_start, float volume_rate, float volume_zero, float volume_scale, vec2 volume_book_cell, vec2 volume_book_grid, float volume_book_frames, float volume_book_slices, float volume_book_wraps, float volume_book_loops, sampler2D volume_map, out vec3 out_position, out vec3 out_normal, out vec3 out_tangent) {
    vec3 result1 = in_world(pivot, placement_x, placement_y, placement_z, placement_origin);
    vec3 result2 = volume_wind(result1, time, playback_speed, playback_offset, playback_repeat, axes_x, axes_y, axes_z, volume_corner, volume_extent, volume_start, volume_rate, volume_zero, volume_scale, volume_book_cell, volume_book_grid, volume_book_frames, volume_book_slices, volume_book_wraps, volume_book_loops, volume_map);
    vec3 v3 = result2 / units_per_metre;
    vec3 result4 = in_plant(v3, placement_x, placement_y, placement_z, placement_origin);
    vec3 v5 = result4 + axes_x * 0.000001;
    vec3 v6 = v5 / max(sqrt(dot(v5, v5)), 0.000000000001);
    vec3 v7 = position - pivot;
    vec3 v8 = cross(axes_z + axes_y * 0.001, v6);
    vec3 v9 = v8 / max(sqrt(dot(v8, v8)), 0.000000000001);
    vec3 v10 = v9 * dot(cross(axes_z, axes_x), axes_y);
    vec3 v11 = cross(v6, v9);
    vec3 v12 = v6 * dot(v7, axes_x) + v10 * dot(v7, axes_y) + v11 * dot(v7, axes_z);
    float v13 = sqrt(dot(v3, v3));
    vec3 v14 = v6 * dot(normal, axes_x) + v10 * dot(normal, axes_y) + v11 * dot(normal, axes_z);
    vec3 v15 = v6 * dot(tangent, axes_x) + v10 * dot(tangent, axes_y) + v11 * dot(tangent, axes_z);
    out_position = pivot + v12 * (1.3 * v13 / (v13 + vane_speed + 0.000001));
    out_normal = v14;
    out_tangent = v15;
}

// Of one colour.
void vane_surface(vec3 position, vec3 normal, vec3 vane_color, out vec3 out_color, out float out_alpha, out vec3 out_normal, out vec3 out_point, out float out_occlusion, out float out_sunlight, out float out_roughness, out float out_metallic, out float out_translucency, out vec3 out_emission) {
    out_color = vane_color;
    out_alpha = 1.0;
    out_normal = normal;
    out_point = position;
    out_occlusion = 1.0;
    out_sunlight = 1.0;
    out_roughness = 0.8;
    out_metallic = 0.0;
    out_translucency = 0.0;
    out_emission = vec3(0.0, 0.0, 0.0);
}

vec3 BakehouseLocalWind(vec3 the_point, float time) {
    vec3 baked_result = volume_wind(the_point, time, playback_speed, playback_offset, playback_repeat, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_VOLUME_CORNER, BAKED_VOLUME_EXTENT, BAKED_VOLUME_START, BAKED_VOLUME_RATE, BAKED_VOLUME_ZERO, BAKED_VOLUME_SCALE, BAKED_VOLUME_BOOK_CELL, BAKED_VOLUME_BOOK_GRID, BAKED_VOLUME_BOOK_FRAMES, BAKED_VOLUME_BOOK_SLICES, BAKED_VOLUME_BOOK_WRAPS, BAKED_VOLUME_BOOK_LOOPS, volume_map);
    return baked_result;
}

#ifdef BAKEHOUSE_LIBRARY
void bakehouse_vertex(vec3 position, vec3 normal, vec3 tangent, vec3 placement_x, vec3 placement_y, vec3 placement_z, vec3 placement_origin, float time, vec2 uv1, vec2 uv2, out vec3 out_position, out vec3 out_normal, out vec3 out_tangent) {
    vec3 baked_position;
    vec3 baked_normal;
    vec3 baked_tangent;
    turning_vanes(position, normal, tangent, vec3(uv1.x, uv1.y, uv2.x), placement_x, placement_y, placement_z, placement_origin, time, playback_speed, playback_offset, playback_repeat, vane_speed, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_UNITS_PER_METRE, BAKED_VOLUME_CORNER, BAKED_VOLUME_EXTENT, BAKED_VOLUME_START, BAKED_VOLUME_RATE, BAKED_VOLUME_ZERO, BAKED_VOLUME_SCALE, BAKED_VOLUME_BOOK_CELL, BAKED_VOLUME_BOOK_GRID, BAKED_VOLUME_BOOK_FRAMES, BAKED_VOLUME_BOOK_SLICES, BAKED_VOLUME_BOOK_WRAPS, BAKED_VOLUME_BOOK_LOOPS, volume_map, baked_position, baked_normal, baked_tangent);
    out_position = baked_position;
    out_normal = baked_normal;
    out_tangent = baked_tangent;
}

void bakehouse_surface(vec3 position, vec3 normal, out vec3 out_color, out float out_alpha, out vec3 out_normal, out vec3 out_point, out float out_occlusion, out float out_sunlight, out float out_roughness, out float out_metallic, out float out_translucency, out vec3 out_emission) {
    vec3 baked_color;
    float baked_alpha;
    vec3 baked_normal;
    vec3 baked_point;
    float baked_occlusion;
    float baked_sunlight;
    float baked_roughness;
    float baked_metallic;
    float baked_translucency;
    vec3 baked_emission;
    vane_surface(position, normal, vane_color, baked_color, baked_alpha, baked_normal, baked_point, baked_occlusion, baked_sunlight, baked_roughness, baked_metallic, baked_translucency, baked_emission);
    out_color = baked_color;
    out_alpha = baked_alpha;
    out_normal = baked_normal;
    out_point = baked_point;
    out_occlusion = baked_occlusion;
    out_sunlight = baked_sunlight;
    out_roughness = baked_roughness;
    out_metallic = baked_metallic;
    out_translucency = baked_translucency;
    out_emission = baked_emission;
}
#else
uniform mat4 modelMatrix;
uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;
uniform float time;  // In seconds.

#ifdef VERTEX
in vec3 position;
in vec3 normal;
in vec4 tangent;
in vec2 uv1;
in vec2 uv2;
out vec3 mesh_position;
out vec3 mesh_normal;
flat out vec4 mesh_eye;
flat out mat3 normal_to_world;

void main() {
    mat4 view_to_mesh = inverse(viewMatrix * modelMatrix);
    mesh_eye = projectionMatrix[3][3] > 0.5 ? view_to_mesh[2] : view_to_mesh[3];
    normal_to_world = transpose(inverse(mat3(modelMatrix)));
    vec3 baked_position;
    vec3 baked_normal;
    vec3 baked_tangent;
    turning_vanes(position, normal, tangent.xyz, vec3(uv1.x, uv1.y, uv2.x), modelMatrix[0].xyz, modelMatrix[1].xyz, modelMatrix[2].xyz, modelMatrix[3].xyz, time, playback_speed, playback_offset, playback_repeat, vane_speed, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_UNITS_PER_METRE, BAKED_VOLUME_CORNER, BAKED_VOLUME_EXTENT, BAKED_VOLUME_START, BAKED_VOLUME_RATE, BAKED_VOLUME_ZERO, BAKED_VOLUME_SCALE, BAKED_VOLUME_BOOK_CELL, BAKED_VOLUME_BOOK_GRID, BAKED_VOLUME_BOOK_FRAMES, BAKED_VOLUME_BOOK_SLICES, BAKED_VOLUME_BOOK_WRAPS, BAKED_VOLUME_BOOK_LOOPS, volume_map, baked_position, baked_normal, baked_tangent);
    mesh_position = baked_position;
    mesh_normal = baked_normal;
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
    vec3 baked_normal;
    vec3 baked_point;
    float baked_occlusion;
    float baked_sunlight;
    float baked_roughness;
    float baked_metallic;
    float baked_translucency;
    vec3 baked_emission;
    vane_surface(mesh_position, normalize(mesh_normal) * (gl_FrontFacing ? 1.0 : -1.0), vane_color, baked_color, baked_alpha, baked_normal, baked_point, baked_occlusion, baked_sunlight, baked_roughness, baked_metallic, baked_translucency, baked_emission);
    if (baked_alpha < 0.5) discard;
    float facing = dot(normalize(normal_to_world * baked_normal), sunDirection);
    float sun = mix(max(facing, 0.0), max(-facing, 0.0), baked_translucency);
    sun *= mix(1.0, baked_occlusion, sunOcclusion) * baked_sunlight;
    fragColor = vec4(baked_color * (sunColor * sun + ambientColor * baked_occlusion) + baked_emission, 1.0);
    // The depth is the mesh's own.
}
#endif
#endif
