// Made by Bakehouse. Baking again overwrites this file.
// GLSL ES 3.00. Put "#version 300 es" before it, and "#define VERTEX" for the vertex stage.
// Upload images with their top row first, and draw both sides. The output is linear.
// With "#define BAKEHOUSE_LIBRARY" it has no main(), and ends in a function for each stage, for a shader of your own.
precision highp float;
precision highp sampler2D;

uniform highp sampler2D field_map;
uniform highp sampler2D fine_map;
uniform float leaf_size;  // Scales the leaves. Start with 1.0.

const float BAKED_LEAF_LIFE = 3.0;
const vec3 BAKED_AXES_X = vec3(1.0, 0.0, 0.0);
const vec3 BAKED_AXES_Y = vec3(0.0, 0.0, -1.0);
const vec3 BAKED_AXES_Z = vec3(0.0, 1.0, 0.0);
const float BAKED_UNITS_PER_METRE = 1.0;
const vec3 BAKED_FIELD_CORNER = vec3(-1.0, 0.0, 1.0);
const float BAKED_FIELD_EXTENT = 2.0;
const float BAKED_FIELD_START = 0.0;
const float BAKED_FIELD_RATE = 2.6666667;
const float BAKED_FIELD_ZERO = 0.0;
const float BAKED_FIELD_SCALE = 1.0;
const vec2 BAKED_FIELD_BOOK_CELL = vec2(16.0, 16.0);
const vec2 BAKED_FIELD_BOOK_GRID = vec2(4.0, 4.0);
const float BAKED_FIELD_BOOK_FRAMES = 16.0;
const float BAKED_FIELD_BOOK_SLICES = 1.0;
const float BAKED_FIELD_BOOK_WRAPS = 1.0;
const float BAKED_FIELD_BOOK_LOOPS = 1.0;
const float BAKED_FINE_STRENGTH = 0.3;
const float BAKED_FINE_REPEATS = 1.0;
const float BAKED_FINE_SWINGS = 7.0;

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

// One cell, whose top left corner is the UV (0, 0).
vec4 flipbook_cell(sampler2D cells, vec2 book_cell, vec2 book_grid, float book_frames, float book_slices, float book_wraps, float book_loops, vec2 uv, float index) {
    vec2 v1 = vec2(index - floor((index + 0.5) / book_grid.x) * book_grid.x, floor((index + 0.5) / book_grid.x));
    vec2 v2 = (book_wraps > 0.5 ? (uv - floor(uv)) * book_cell + 1.0 : min(max(uv * book_cell, vec2(0.5)), book_cell - 0.5));
    vec4 v3 = textureLod(cells, (v1 + v2 / (book_cell + 2.0 * book_wraps)) / book_grid, 0.0);
    return v3;
}

// A leaf's steps are the same all its life, so the nearest frame will do, and one read.
void flight_step(vec3 flight_place, float flight_time, float flight_left, float flight_step, float growth, vec3 fall, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 field_corner, float field_extent, float field_start, float field_rate, float field_zero, float field_scale, vec2 field_book_cell, vec2 field_book_grid, float field_book_frames, float field_book_slices, float field_book_wraps, float field_book_loops, sampler2D field_map, out vec3 out_place, out float out_time, out float out_left, out float out_step) {
    vec3 result1 = map_place(flight_place, axes_x, axes_y, axes_z, field_corner, field_extent);
    float v2 = floor(flight_time * field_rate + 0.5);
    float v3 = v2 - floor((v2 + 0.5) / field_book_frames) * field_book_frames;
    vec4 result4 = flipbook_cell(field_map, field_book_cell, field_book_grid, field_book_frames, field_book_slices, field_book_wraps, field_book_loops, vec2(result1.x, result1.y), v3);
    vec3 v5 = ((result4.xyz - field_zero) * field_scale + fall) * min(max(flight_left, 0.0), flight_step);
    out_place = flight_place + v5;
    out_time = flight_time + flight_step;
    out_left = flight_left - flight_step;
    out_step = flight_step + growth;
}

// A direction of the world as the plant feels it, whatever its scale.
vec3 in_plant(vec3 force, vec3 placement_x, vec3 placement_y, vec3 placement_z, vec3 placement_origin) {
    vec3 v1 = placement_x / max(sqrt(dot(placement_x, placement_x)), 0.000000000001);
    vec3 v2 = placement_y / max(sqrt(dot(placement_y, placement_y)), 0.000000000001);
    vec3 v3 = placement_z / max(sqrt(dot(placement_z, placement_z)), 0.000000000001);
    return vec3(dot(force, v1), dot(force, v2), dot(force, v3));
}

// From Z up to the mesh's axes.
vec3 to_mesh_axes(vec3 the_vector, vec3 axes_x, vec3 axes_y, vec3 axes_z) {
    vec3 v1 = axes_x * the_vector.x + axes_y * the_vector.y + axes_z * the_vector.z;
    return v1;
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

// Two reads of a flipbook with no slices. The first frame is 0.
vec4 flipbook_frames(sampler2D cells, vec2 book_cell, vec2 book_grid, float book_frames, float book_slices, float book_wraps, float book_loops, vec2 uv, float frame) {
    float before1;
    float after2;
    float share3;
    between_steps(frame, book_frames, book_loops, before1, after2, share3);
    vec4 result4 = flipbook_cell(cells, book_cell, book_grid, book_frames, book_slices, book_wraps, book_loops, uv, before1);
    vec4 result5 = flipbook_cell(cells, book_cell, book_grid, book_frames, book_slices, book_wraps, book_loops, uv, after2);
    return mix(result4, result5, share3);
}

// The global wind without its fine noise, in units a second. It is the same at every height.
vec3 broad_wind(vec3 the_point, float time, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 field_corner, float field_extent, float field_start, float field_rate, float field_zero, float field_scale, vec2 field_book_cell, vec2 field_book_grid, float field_book_frames, float field_book_slices, float field_book_wraps, float field_book_loops, sampler2D field_map) {
    vec3 result1 = map_place(the_point, axes_x, axes_y, axes_z, field_corner, field_extent);
    vec4 result2 = flipbook_frames(field_map, field_book_cell, field_book_grid, field_book_frames, field_book_slices, field_book_wraps, field_book_loops, vec2(result1.x, result1.y), (time - field_start) * field_rate);
    return (result2.xyz - field_zero) * field_scale;
}

// With the fine noise. Two noises that take turns make every spot swing at a phase of its own.
vec3 ruffled(vec3 broad, vec3 the_point, float time, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 field_corner, float field_extent, float field_start, float field_rate, float field_zero, float field_scale, vec2 field_book_cell, vec2 field_book_grid, float field_book_frames, float field_book_slices, float field_book_wraps, float field_book_loops, float fine_strength, float fine_repeats, float fine_swings, sampler2D fine_map) {
    vec3 result1 = map_place(the_point, axes_x, axes_y, axes_z, field_corner, field_extent);
    vec2 v2 = vec2(result1.x, result1.y);
    vec4 v3 = textureLod(fine_map, (v2 - floor(v2)) * fine_repeats, 0.0) - 0.5;
    float v4 = time * field_rate / field_book_frames;
    float v5 = (v4 - floor(v4)) * fine_swings;
    float v6 = (v5 - floor(v5)) * 6.2831855;
    float v7 = cos(v6) * (fine_strength * 8.0);
    float v8 = sin(v6) * (fine_strength * 8.0);
    vec3 v9 = broad * (1.0 + (v3.x * v7 + v3.y * v8)) + cross(axes_z, broad) * (v3.z * v7 + v3.w * v8);
    return v9;
}

// The global wind at a point of the world, in units a second.
vec3 field_wind(vec3 the_point, float time, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 field_corner, float field_extent, float field_start, float field_rate, float field_zero, float field_scale, vec2 field_book_cell, vec2 field_book_grid, float field_book_frames, float field_book_slices, float field_book_wraps, float field_book_loops, float fine_strength, float fine_repeats, float fine_swings, sampler2D field_map, sampler2D fine_map) {
    vec3 result1 = broad_wind(the_point, time, axes_x, axes_y, axes_z, field_corner, field_extent, field_start, field_rate, field_zero, field_scale, field_book_cell, field_book_grid, field_book_frames, field_book_slices, field_book_wraps, field_book_loops, field_map);
    vec3 result2 = ruffled(result1, the_point, time, axes_x, axes_y, axes_z, field_corner, field_extent, field_start, field_rate, field_zero, field_scale, field_book_cell, field_book_grid, field_book_frames, field_book_slices, field_book_wraps, field_book_loops, fine_strength, fine_repeats, fine_swings, fine_map);
    return result2;
}

// Written as a change, so that no angle changes no bit.
vec3 rotated(vec3 the_vector, vec3 axis, float sine, float cosine) {
    vec3 v1 = cross(axis, the_vector);
    return the_vector + v1 * sine + cross(axis, v1) * (1.0 - cosine);
}

// A leaf falls through the wind, tumbles, and starts again. One that leaves the tile comes in on its other side.
void falling_leaves(vec3 position, vec3 normal, vec3 tangent, vec3 pivot, float random, vec3 placement_x, vec3 placement_y, vec3 placement_z, vec3 placement_origin, float time, float leaf_life, float leaf_size, vec3 axes_x, vec3 axes_y, vec3 axes_z, float units_per_metre, vec3 field_corner, float field_extent, float field_start, float field_rate, float field_zero, float field_scale, vec2 field_book_cell, vec2 field_book_grid, float field_book_frames, float field_book_slices, float field_book_wraps, float field_book_loops, float fine_strength, float fine_repeats, float fine_swings, sampler2D field_map, sampler2D fine_map, out vec3 out_position, out vec3 out_normal, out vec3 out_tangent) {
    vec3 result1 = in_world(pivot, placement_x, placement_y, placement_z, placement_origin);
    float v2 = time / leaf_life + random;
    float v3 = v2 - floor(v2);
    vec3 flight_place8 = result1;
    float flight_time9 = (floor(v2) - random) * leaf_life - field_start;
    float flight_left10 = v3 * leaf_life;
    float flight_step11 = leaf_life * 0.00625;
    for (int i12 = 0; i12 < 32; i12++) {
        vec3 place4;
        float time5;
        float left6;
        float step7;
        flight_step(flight_place8, flight_time9, flight_left10, flight_step11, leaf_life * 0.0016129032, axes_z * ((-0.6) * units_per_metre), axes_x, axes_y, axes_z, field_corner, field_extent, field_start, field_rate, field_zero, field_scale, field_book_cell, field_book_grid, field_book_frames, field_book_slices, field_book_wraps, field_book_loops, field_map, place4, time5, left6, step7);
        flight_place8 = place4;
        flight_time9 = time5;
        flight_left10 = left6;
        flight_step11 = step7;
    }
    vec3 result13 = in_plant(flight_place8 - result1, placement_x, placement_y, placement_z, placement_origin);
    vec3 result14 = to_blender_axes(pivot + result13 - field_corner, axes_x, axes_y, axes_z);
    vec3 v15 = result14 / field_extent;
    float v16 = v15.x - floor(v15.x);
    float v17 = v15.y - floor(v15.y);
    vec3 result18 = to_mesh_axes(vec3(v16, v17, v15.z), axes_x, axes_y, axes_z);
    vec3 v19 = vec3(sin(random * 517.0), sin(random * 311.0), sin(random * 733.0));
    vec3 result20 = to_mesh_axes(v19 / max(sqrt(dot(v19, v19)), 0.000000000001), axes_x, axes_y, axes_z);
    vec3 v21 = result20 * dot(cross(axes_x, axes_y), axes_z);
    float v22 = random * 97.0;
    float v23 = (v3 * leaf_life * (0.5 + (v22 - floor(v22))) + random * 13.0) * 6.2831855;
    vec3 result24 = field_wind(result1, time, axes_x, axes_y, axes_z, field_corner, field_extent, field_start, field_rate, field_zero, field_scale, field_book_cell, field_book_grid, field_book_frames, field_book_slices, field_book_wraps, field_book_loops, fine_strength, fine_repeats, fine_swings, field_map, fine_map);
    float v25 = min(sqrt(dot(result24, result24)) / units_per_metre * 0.05, 1.0);
    float v26 = v23 + v25;
    vec3 result27 = rotated(position - pivot, v21, sin(v26), cos(v26));
    float v28 = min(max((min(3.0 * v3, 1.0 - v3) - 0.0) / 0.06, 0.0), 1.0);
    float v29 = max((min(min(v16, 1.0 - v16), min(v17, 1.0 - v17)) - 0.0) / 0.01, 0.0);
    float v30 = min(v29, 1.0);
    float v31 = v28 * v28 * (3.0 - 2.0 * v28) * (v30 * v30 * (3.0 - 2.0 * v30));
    vec3 v32 = field_corner + result18 * field_extent + result27 * (v31 * leaf_size);
    vec3 result33 = rotated(normal, v21, sin(v26), cos(v26));
    vec3 result34 = rotated(tangent, v21, sin(v26), cos(v26));
    out_position = v32;
    out_normal = result33;
    out_tangent = result34;
}

// Matte, and of the vertex colour.
void painted_surface(vec3 position, vec3 normal, vec3 vertex_color, out vec3 out_color, out float out_alpha, out vec3 out_normal, out vec3 out_point, out float out_occlusion, out float out_sunlight, out float out_roughness, out float out_metallic, out float out_translucency, out vec3 out_emission) {
    out_color = vertex_color;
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

vec3 BakehouseWind(vec3 the_point, float time) {
    vec3 baked_result = field_wind(the_point, time, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_FIELD_CORNER, BAKED_FIELD_EXTENT, BAKED_FIELD_START, BAKED_FIELD_RATE, BAKED_FIELD_ZERO, BAKED_FIELD_SCALE, BAKED_FIELD_BOOK_CELL, BAKED_FIELD_BOOK_GRID, BAKED_FIELD_BOOK_FRAMES, BAKED_FIELD_BOOK_SLICES, BAKED_FIELD_BOOK_WRAPS, BAKED_FIELD_BOOK_LOOPS, BAKED_FINE_STRENGTH, BAKED_FINE_REPEATS, BAKED_FINE_SWINGS, field_map, fine_map);
    return baked_result;
}

#ifdef BAKEHOUSE_LIBRARY
void bakehouse_vertex(vec3 position, vec3 normal, vec3 tangent, vec3 placement_x, vec3 placement_y, vec3 placement_z, vec3 placement_origin, float time, vec2 uv1, vec2 uv2, out vec3 out_position, out vec3 out_normal, out vec3 out_tangent) {
    vec3 baked_position;
    vec3 baked_normal;
    vec3 baked_tangent;
    falling_leaves(position, normal, tangent, vec3(uv1.x, uv1.y, uv2.x), float(uv2.y), placement_x, placement_y, placement_z, placement_origin, time, BAKED_LEAF_LIFE, leaf_size, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_UNITS_PER_METRE, BAKED_FIELD_CORNER, BAKED_FIELD_EXTENT, BAKED_FIELD_START, BAKED_FIELD_RATE, BAKED_FIELD_ZERO, BAKED_FIELD_SCALE, BAKED_FIELD_BOOK_CELL, BAKED_FIELD_BOOK_GRID, BAKED_FIELD_BOOK_FRAMES, BAKED_FIELD_BOOK_SLICES, BAKED_FIELD_BOOK_WRAPS, BAKED_FIELD_BOOK_LOOPS, BAKED_FINE_STRENGTH, BAKED_FINE_REPEATS, BAKED_FINE_SWINGS, field_map, fine_map, baked_position, baked_normal, baked_tangent);
    out_position = baked_position;
    out_normal = baked_normal;
    out_tangent = baked_tangent;
}

void bakehouse_surface(vec3 position, vec3 normal, vec3 vertex_color, out vec3 out_color, out float out_alpha, out vec3 out_normal, out vec3 out_point, out float out_occlusion, out float out_sunlight, out float out_roughness, out float out_metallic, out float out_translucency, out vec3 out_emission) {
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
    painted_surface(position, normal, vertex_color, baked_color, baked_alpha, baked_normal, baked_point, baked_occlusion, baked_sunlight, baked_roughness, baked_metallic, baked_translucency, baked_emission);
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
in vec3 color;
in vec4 tangent;
in vec2 uv1;
in vec2 uv2;
out vec3 mesh_position;
out vec3 mesh_normal;
out vec3 mesh_color;
flat out vec4 mesh_eye;
flat out mat3 normal_to_world;

void main() {
    mat4 view_to_mesh = inverse(viewMatrix * modelMatrix);
    mesh_eye = projectionMatrix[3][3] > 0.5 ? view_to_mesh[2] : view_to_mesh[3];
    normal_to_world = transpose(inverse(mat3(modelMatrix)));
    vec3 baked_position;
    vec3 baked_normal;
    vec3 baked_tangent;
    falling_leaves(position, normal, tangent.xyz, vec3(uv1.x, uv1.y, uv2.x), float(uv2.y), modelMatrix[0].xyz, modelMatrix[1].xyz, modelMatrix[2].xyz, modelMatrix[3].xyz, time, BAKED_LEAF_LIFE, leaf_size, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_UNITS_PER_METRE, BAKED_FIELD_CORNER, BAKED_FIELD_EXTENT, BAKED_FIELD_START, BAKED_FIELD_RATE, BAKED_FIELD_ZERO, BAKED_FIELD_SCALE, BAKED_FIELD_BOOK_CELL, BAKED_FIELD_BOOK_GRID, BAKED_FIELD_BOOK_FRAMES, BAKED_FIELD_BOOK_SLICES, BAKED_FIELD_BOOK_WRAPS, BAKED_FIELD_BOOK_LOOPS, BAKED_FINE_STRENGTH, BAKED_FINE_REPEATS, BAKED_FINE_SWINGS, field_map, fine_map, baked_position, baked_normal, baked_tangent);
    mesh_position = baked_position;
    mesh_normal = baked_normal;
    mesh_color = color;
    gl_Position = projectionMatrix * viewMatrix * modelMatrix * vec4(mesh_position, 1.0);
}
#else
uniform vec3 sunDirection;  // In the world, towards the sun.
uniform vec3 sunColor;
uniform vec3 ambientColor;
uniform float sunOcclusion;  // How much occlusion darkens the sun too. 0.7 suits most foliage.
in vec3 mesh_position;
in vec3 mesh_normal;
in vec3 mesh_color;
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
    painted_surface(mesh_position, normalize(mesh_normal) * (gl_FrontFacing ? 1.0 : -1.0), mesh_color, baked_color, baked_alpha, baked_normal, baked_point, baked_occlusion, baked_sunlight, baked_roughness, baked_metallic, baked_translucency, baked_emission);
    if (baked_alpha < 0.5) discard;
    float facing = dot(normalize(normal_to_world * baked_normal), sunDirection);
    float sun = mix(max(facing, 0.0), max(-facing, 0.0), baked_translucency);
    sun *= mix(1.0, baked_occlusion, sunOcclusion) * baked_sunlight;
    fragColor = vec4(baked_color * (sunColor * sun + ambientColor * baked_occlusion) + baked_emission, 1.0);
    // The depth is the mesh's own.
}
#endif
#endif
