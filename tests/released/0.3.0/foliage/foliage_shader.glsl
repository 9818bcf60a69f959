// Made by Bakehouse. Baking again overwrites this file.
// GLSL ES 3.00. Put "#version 300 es" before it, and "#define VERTEX" for the vertex stage.
// Upload images with their top row first, and draw both sides. The output is linear.
// With "#define BAKEHOUSE_LIBRARY" it has no main(), and ends in a function for each stage, for a shader of your own.
precision highp float;
precision highp sampler2D;

uniform highp sampler2D field_map;
uniform highp sampler2D fine_map;
uniform highp sampler2D volume_map;
uniform highp sampler2D bend_map;
uniform highp sampler2D color_map;
uniform vec3 wind;  // Where the wind blows, in the world. A length of 1 is a strong wind. Start with vec3(0.0, 0.0, 0.0).
uniform float gustiness;  // From 0 for a steady wind to 1 for lulls between the gusts. Start with 0.7.
uniform vec4 level_strength;  // Scales the motion of trunks, branches, twigs and leaves. Start with vec4(1.0, 1.0, 1.0, 1.0).
uniform vec4 character_a;  // A character's feet in the world, and its radius, or 0. Start with vec4(0.0, 0.0, 0.0, 0.0).
uniform vec4 character_b;  // A character's feet in the world, and its radius, or 0. Start with vec4(0.0, 0.0, 0.0, 0.0).
uniform vec4 character_c;  // A character's feet in the world, and its radius, or 0. Start with vec4(0.0, 0.0, 0.0, 0.0).
uniform vec4 character_d;  // A character's feet in the world, and its radius, or 0. Start with vec4(0.0, 0.0, 0.0, 0.0).
uniform vec4 character_e;  // A character's feet in the world, and its radius, or 0. Start with vec4(0.0, 0.0, 0.0, 0.0).
uniform vec4 character_f;  // A character's feet in the world, and its radius, or 0. Start with vec4(0.0, 0.0, 0.0, 0.0).
uniform vec2 sink;  // Between these distances from the viewer, the plant sinks into the ground. Start with vec2(0.0, 0.0).
uniform vec3 tint;  // Multiplies the colour map. Start with vec3(1.0, 1.0, 1.0).
uniform float vertex_tint;  // 1 to multiply by the vertex colour too. Start with 0.0.
uniform float roughness;  // Of the surface. Start with 0.8.
uniform float translucency;  // How much light comes through from behind. Start with 0.0.
uniform float wind_response;  // Scales how far the baked wind moves this plant. Start with 2.0.
uniform float playback_speed;  // The volume plays at time * playback_speed + playback_offset. Start with 1.0.
uniform float playback_offset;  // In seconds. Start with 0.0.
uniform float playback_repeat;  // 1 starts the volume again after its end, and 0 keeps its last frame. Start with 1.0.
uniform float trail_speed;  // The trail plays at time * trail_speed + trail_offset. With 0, the game sets its time. Start with 1.0.
uniform float trail_offset;  // In seconds. Start with 0.0.
uniform float trail_repeat;  // 1 starts the trail again after its end, and 0 keeps its last frame. Start with 1.0.

const vec3 BAKED_AXES_X = vec3(1.0, 0.0, 0.0);
const vec3 BAKED_AXES_Y = vec3(0.0, 0.0, -1.0);
const vec3 BAKED_AXES_Z = vec3(0.0, 1.0, 0.0);
const float BAKED_UNITS_PER_METRE = 1.0;
const float BAKED_HEIGHT = 0.4;
const float BAKED_BLADE_LENGTH = 0.41773197;
const float BAKED_BLADE_GAIT = 1.0;
const float BAKED_BLADE_GIVE = 2.2;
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
const vec3 BAKED_FIELD_MEAN = vec3(1.5, 0.0, 0.0);
const float BAKED_FINE_STRENGTH = 0.3;
const float BAKED_FINE_REPEATS = 1.0;
const float BAKED_FINE_SWINGS = 7.0;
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
const vec3 BAKED_TRAIL_CORNER = vec3(-1.3747305, 0.0, -0.9877378);
const vec2 BAKED_TRAIL_SIZE = vec2(2.7485492, 1.9755198);
const float BAKED_TRAIL_DEPTH = 0.45;
const float BAKED_TRAIL_START = 0.041666668;
const float BAKED_TRAIL_RATE = 24.0;
const vec2 BAKED_TRAIL_BOOK_CELL = vec2(32.0, 23.0);
const vec2 BAKED_TRAIL_BOOK_GRID = vec2(2.0, 3.0);
const float BAKED_TRAIL_BOOK_FRAMES = 6.0;
const float BAKED_TRAIL_BOOK_SLICES = 1.0;
const float BAKED_TRAIL_BOOK_WRAPS = 0.0;
const float BAKED_TRAIL_BOOK_LOOPS = 0.0;

// From the mesh's axes to Z up.
vec3 to_blender_axes(vec3 the_vector, vec3 axes_x, vec3 axes_y, vec3 axes_z) {
    vec3 v1 = vec3(dot(the_vector, axes_x), dot(the_vector, axes_y), dot(the_vector, axes_z));
    return v1;
}

vec3 point_in(vec3 the_point, vec3 space_axes_x, vec3 space_axes_y, vec3 space_axes_z, float space_units_per_metre) {
    vec3 result1 = to_blender_axes(the_point, space_axes_x, space_axes_y, space_axes_z);
    return result1 / space_units_per_metre;
}

void vertex_in(vec3 vertex_position, vec3 vertex_normal, vec3 vertex_tangent, vec3 space_axes_x, vec3 space_axes_y, vec3 space_axes_z, float space_units_per_metre, out vec3 out_position, out vec3 out_normal, out vec3 out_tangent) {
    vec3 result1 = point_in(vertex_position, space_axes_x, space_axes_y, space_axes_z, space_units_per_metre);
    vec3 result2 = to_blender_axes(vertex_normal, space_axes_x, space_axes_y, space_axes_z);
    vec3 result3 = to_blender_axes(vertex_tangent, space_axes_x, space_axes_y, space_axes_z);
    out_position = result1;
    out_normal = result2;
    out_tangent = result3;
}

vec4 character_in(vec4 character, vec3 space_axes_x, vec3 space_axes_y, vec3 space_axes_z, float space_units_per_metre) {
    vec3 result1 = point_in(character.xyz, space_axes_x, space_axes_y, space_axes_z, space_units_per_metre);
    vec4 v2 = vec4(result1.x, result1.y, result1.z, character.w / space_units_per_metre);
    return v2;
}

void weather_in(vec3 placement_x, vec3 placement_y, vec3 placement_z, vec3 placement_origin, float time, vec3 wind, float gustiness, vec4 characters_a, vec4 characters_b, vec4 characters_c, vec4 characters_d, vec4 characters_e, vec4 characters_f, vec3 space_axes_x, vec3 space_axes_y, vec3 space_axes_z, float space_units_per_metre, out vec3 out_placement_x, out vec3 out_placement_y, out vec3 out_placement_z, out vec3 out_placement_origin, out vec3 out_wind, out float out_gustiness, out float out_cycle, out vec4 out_characters_a, out vec4 out_characters_b, out vec4 out_characters_c, out vec4 out_characters_d, out vec4 out_characters_e, out vec4 out_characters_f) {
    vec3 v1 = placement_x * space_axes_x.x + placement_y * space_axes_x.y + placement_z * space_axes_x.z;
    vec3 result2 = to_blender_axes(v1, space_axes_x, space_axes_y, space_axes_z);
    vec3 v3 = placement_x * space_axes_y.x + placement_y * space_axes_y.y + placement_z * space_axes_y.z;
    vec3 result4 = to_blender_axes(v3, space_axes_x, space_axes_y, space_axes_z);
    vec3 v5 = placement_x * space_axes_z.x + placement_y * space_axes_z.y + placement_z * space_axes_z.z;
    vec3 result6 = to_blender_axes(v5, space_axes_x, space_axes_y, space_axes_z);
    vec3 result7 = point_in(placement_origin, space_axes_x, space_axes_y, space_axes_z, space_units_per_metre);
    vec3 result8 = to_blender_axes(wind, space_axes_x, space_axes_y, space_axes_z);
    float v9 = time / 60.0;
    vec4 result10 = character_in(characters_a, space_axes_x, space_axes_y, space_axes_z, space_units_per_metre);
    vec4 result11 = character_in(characters_b, space_axes_x, space_axes_y, space_axes_z, space_units_per_metre);
    vec4 result12 = character_in(characters_c, space_axes_x, space_axes_y, space_axes_z, space_units_per_metre);
    vec4 result13 = character_in(characters_d, space_axes_x, space_axes_y, space_axes_z, space_units_per_metre);
    vec4 result14 = character_in(characters_e, space_axes_x, space_axes_y, space_axes_z, space_units_per_metre);
    vec4 result15 = character_in(characters_f, space_axes_x, space_axes_y, space_axes_z, space_units_per_metre);
    out_placement_x = result2;
    out_placement_y = result4;
    out_placement_z = result6;
    out_placement_origin = result7;
    out_wind = result8;
    out_gustiness = gustiness;
    out_cycle = v9 - floor(v9);
    out_characters_a = result10;
    out_characters_b = result11;
    out_characters_c = result12;
    out_characters_d = result13;
    out_characters_e = result14;
    out_characters_f = result15;
}

vec3 in_world(vec3 the_point, vec3 placement_x, vec3 placement_y, vec3 placement_z, vec3 placement_origin) {
    vec3 v1 = placement_origin + placement_x * the_point.x + placement_y * the_point.y;
    return v1 + placement_z * the_point.z;
}

// From Z up to the mesh's axes.
vec3 to_mesh_axes(vec3 the_vector, vec3 axes_x, vec3 axes_y, vec3 axes_z) {
    vec3 v1 = axes_x * the_vector.x + axes_y * the_vector.y + axes_z * the_vector.z;
    return v1;
}

void limb_spot(vec3 limb_pivot, vec3 limb_axis, float limb_length, float limb_gait, float limb_strength, float limb_is_root, vec3 weather_placement_x, vec3 weather_placement_y, vec3 weather_placement_z, vec3 weather_placement_origin, vec3 weather_wind, float weather_gustiness, float weather_cycle, vec4 weather_characters_a, vec4 weather_characters_b, vec4 weather_characters_c, vec4 weather_characters_d, vec4 weather_characters_e, vec4 weather_characters_f, vec3 axes_x, vec3 axes_y, vec3 axes_z, float units_per_metre, out vec3 out_root, out vec3 out_middle, out float out_height) {
    vec3 result1 = in_world(limb_pivot + limb_axis * (limb_length * 0.0), weather_placement_x, weather_placement_y, weather_placement_z, weather_placement_origin);
    vec3 result2 = to_mesh_axes(result1, axes_x, axes_y, axes_z);
    vec3 result3 = in_world(limb_pivot + limb_axis * (limb_length * 0.5), weather_placement_x, weather_placement_y, weather_placement_z, weather_placement_origin);
    vec3 result4 = to_mesh_axes(result3, axes_x, axes_y, axes_z);
    out_root = result2 * units_per_metre;
    out_middle = result4 * units_per_metre;
    out_height = (result3.z - result1.z) * units_per_metre;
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

// A long limb spans many tufts and is slow to follow, so it feels no fine noise, and less of each gust.
vec3 field_on_limb(vec3 the_point, vec3 limb_pivot, vec3 limb_axis, float limb_length, float limb_gait, float limb_strength, float limb_is_root, float time, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 field_corner, float field_extent, float field_start, float field_rate, float field_zero, float field_scale, vec2 field_book_cell, vec2 field_book_grid, float field_book_frames, float field_book_slices, float field_book_wraps, float field_book_loops, vec3 field_mean, float fine_strength, float fine_repeats, float fine_swings, sampler2D field_map, sampler2D fine_map) {
    vec3 result1 = broad_wind(the_point, time, axes_x, axes_y, axes_z, field_corner, field_extent, field_start, field_rate, field_zero, field_scale, field_book_cell, field_book_grid, field_book_frames, field_book_slices, field_book_wraps, field_book_loops, field_map);
    float v2 = min(max((limb_length - 1.5) / 6.5, 0.0), 1.0);
    float v3 = min(max((limb_length - 1.0) / 2.0, 0.0), 1.0);
    vec3 result4 = ruffled(mix(result1, field_mean, 0.4 * (v2 * v2 * (3.0 - 2.0 * v2))), the_point, time, axes_x, axes_y, axes_z, field_corner, field_extent, field_start, field_rate, field_zero, field_scale, field_book_cell, field_book_grid, field_book_frames, field_book_slices, field_book_wraps, field_book_loops, fine_strength * (1.0 - v3 * v3 * (3.0 - 2.0 * v3)), fine_repeats, fine_swings, fine_map);
    return result4;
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

// How far an offset in the world goes in the map.
vec2 trail_uv(vec3 offset, vec2 size, vec3 axes_x, vec3 axes_y, vec3 axes_z) {
    return vec2(dot(offset, axes_x), -dot(offset, axes_y)) / size;
}

float trail_frame(float time, vec3 trail_corner, vec2 trail_size, float trail_depth, float trail_start, float trail_rate, vec2 trail_book_cell, vec2 trail_book_grid, float trail_book_frames, float trail_book_slices, float trail_book_wraps, float trail_book_loops, float trail_speed, float trail_offset, float trail_repeat) {
    float v1 = (time * trail_speed + trail_offset - trail_start) * trail_rate;
    float v2 = floor((v1 + 0.5) / trail_book_frames) * trail_book_frames * trail_repeat;
    return v1 - v2;
}

// How a plant that is rooted at a point of the world leans, at a height above that: a direction times radians.
vec3 trail_bend(vec3 the_point, float height, float time, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 trail_corner, vec2 trail_size, float trail_depth, float trail_start, float trail_rate, vec2 trail_book_cell, vec2 trail_book_grid, float trail_book_frames, float trail_book_slices, float trail_book_wraps, float trail_book_loops, float trail_speed, float trail_offset, float trail_repeat, sampler2D bend_map) {
    vec2 result1 = trail_uv(the_point - trail_corner, trail_size, axes_x, axes_y, axes_z);
    float result2 = trail_frame(time, trail_corner, trail_size, trail_depth, trail_start, trail_rate, trail_book_cell, trail_book_grid, trail_book_frames, trail_book_slices, trail_book_wraps, trail_book_loops, trail_speed, trail_offset, trail_repeat);
    vec4 result3 = flipbook_volume(bend_map, trail_book_cell, trail_book_grid, trail_book_frames, trail_book_slices, trail_book_wraps, trail_book_loops, vec3(result1.x, result1.y, height / trail_depth), result2);
    vec4 v4 = (result3 * 255.0 - 128.0) * 0.012368475;
    return axes_x * v4.x + axes_y * v4.y;
}

// A whole number of swings a minute.
float wave(float cycles, float cycle, float phase) {
    float v1 = floor(cycles) * cycle + phase;
    return sin((v1 - floor(v1)) * 6.2831855);
}

// From 0 to 1. Three swells of unlike lengths travel down the wind, and their sum eases in and out.
float gust(vec3 the_point, vec3 wind, float gustiness, float cycle) {
    vec3 v1 = wind / max(sqrt(dot(wind, wind)), 0.000000000001);
    float v2 = dot(the_point, v1) / (-300.0);
    float v3 = sin((the_point.x * v1.y - the_point.y * v1.x) * 0.21) * 0.13;
    float result4 = wave(7.0, cycle, v2 * 7.0 + v3 * 1.0);
    float result5 = wave(11.0, cycle, v2 * 11.0 + v3 * (-1.7));
    float result6 = wave(24.0, cycle, v2 * 24.0 + v3 * 2.3);
    float v7 = (result4 * 0.5 + result5 * 0.32 + result6 * 0.18 - (-0.9)) / 1.7;
    float v8 = min(max(v7, 0.0), 1.0);
    return mix(0.6, v8 * v8 * (3.0 - 2.0 * v8), gustiness);
}

// Away from a character, and of length 1 under its feet.
vec3 trampling(vec3 the_point, vec4 character) {
    vec3 v1 = the_point - character.xyz;
    vec3 v2 = vec3(v1.x, v1.y, 0.0);
    float v3 = max(character.w, 0.000001);
    vec3 v4 = vec3(v1.x, v1.y, v1.z - min(max(v1.z, (-0.5) * v3), 2.0 * v3));
    float v5 = min(max((sqrt(dot(v4, v4)) / v3 - 0.5) / 1.1, 0.0), 1.0);
    vec3 v6 = v2 / max(sqrt(dot(v2, v2)), 0.000000000001) * (1.0 - v5 * v5 * (3.0 - 2.0 * v5));
    return v6 * float(0.0 < character.w);
}

// A direction of the world as the plant feels it, whatever its scale.
vec3 in_plant(vec3 force, vec3 placement_x, vec3 placement_y, vec3 placement_z, vec3 placement_origin) {
    vec3 v1 = placement_x / max(sqrt(dot(placement_x, placement_x)), 0.000000000001);
    vec3 v2 = placement_y / max(sqrt(dot(placement_y, placement_y)), 0.000000000001);
    vec3 v3 = placement_z / max(sqrt(dot(placement_z, placement_z)), 0.000000000001);
    return vec3(dot(force, v1), dot(force, v2), dot(force, v3));
}

// The air's velocity adds to the plant's own wind, and a trail's lean to the characters' push.
vec3 turn_in_air(vec3 limb_pivot, vec3 limb_axis, float limb_length, float limb_gait, float limb_strength, float limb_is_root, vec3 weather_placement_x, vec3 weather_placement_y, vec3 weather_placement_z, vec3 weather_placement_origin, vec3 weather_wind, float weather_gustiness, float weather_cycle, vec4 weather_characters_a, vec4 weather_characters_b, vec4 weather_characters_c, vec4 weather_characters_d, vec4 weather_characters_e, vec4 weather_characters_f, vec3 air, vec3 lean, float wind_response, vec3 axes_x, vec3 axes_y, vec3 axes_z, float units_per_metre) {
    vec3 result1 = in_world(limb_pivot, weather_placement_x, weather_placement_y, weather_placement_z, weather_placement_origin);
    float result2 = gust(result1, weather_wind, weather_gustiness, weather_cycle);
    vec3 result3 = to_blender_axes(air, axes_x, axes_y, axes_z);
    vec3 v4 = weather_wind * result2 + result3 * (wind_response / (12.0 * units_per_metre));
    float v5 = sqrt(min(max(limb_length, 0.16), 16.0));
    float v6 = float(0.5 < limb_gait);
    float v7 = min(max(0.2 + 0.25 / v5, 0.0), 1.0) * (1.0 - 0.35 * v6);
    float v8 = dot(limb_pivot, vec3(1.71, 2.33, 1.37)) + dot(weather_placement_origin, vec3(0.37, 0.23, 0.11));
    float result9 = wave(70.2 / v5, weather_cycle, v8 * 1.62);
    float result10 = wave(51.0 / v5, weather_cycle, v8);
    vec3 v11 = vec3(-v4.y, v4.x, sqrt(dot(v4, v4))) * (0.6 * result9) + v4 * result10;
    vec3 result12 = trampling(result1, weather_characters_a);
    vec3 result13 = trampling(result1, weather_characters_b);
    vec3 result14 = trampling(result1, weather_characters_c);
    vec3 result15 = trampling(result1, weather_characters_d);
    vec3 result16 = trampling(result1, weather_characters_e);
    vec3 result17 = trampling(result1, weather_characters_f);
    vec3 v18 = result12 + result13 + result14 + result15 + result16 + result17;
    vec3 result19 = to_blender_axes(lean, axes_x, axes_y, axes_z);
    vec3 v20 = v18 + result19 * (limb_is_root * 2.0 / 2.2);
    float v21 = min(max((limb_length - 1.5) / 1.5, 0.0), 1.0);
    float v22 = (1.0 - v21 * v21 * (3.0 - 2.0 * v21)) / max(sqrt(dot(v20, v20)), 1.0);
    float v23 = (limb_is_root > 0.5 ? 1.0 : 0.3) * (0.4 + 0.6 * min(max(limb_axis.z, 0.0), 1.0));
    vec3 v24 = v20 * v22 * v23;
    float v25 = sqrt(dot(v24, v24));
    vec3 v26 = (v4 * (1.0 - 0.6 * v7) + v11 * v7) * (limb_strength * (1.0 - v25) * 0.42 / v5);
    vec3 v27 = v26 / sqrt(1.0 + dot(v26, v26) * 0.5);
    vec3 result28 = in_plant(v27 + (v24 - vec3(0.0, 0.0, 0.4) * v25) * 2.2, weather_placement_x, weather_placement_y, weather_placement_z, weather_placement_origin);
    vec3 v29 = limb_axis * (sqrt(dot(v27, v27)) * result9 * v7 * (1.0 - v6));
    vec3 v30 = (cross(limb_axis, result28) + v29) * (0.5 + 0.5 * v6) * float(0.0 < limb_strength);
    return v30;
}

// The limb's rotation at its tip, under the baked field and volume and trail.
vec3 baked_limb_turn(vec3 limb_pivot, vec3 limb_axis, float limb_length, float limb_gait, float limb_strength, float limb_is_root, vec3 weather_placement_x, vec3 weather_placement_y, vec3 weather_placement_z, vec3 weather_placement_origin, vec3 weather_wind, float weather_gustiness, float weather_cycle, vec4 weather_characters_a, vec4 weather_characters_b, vec4 weather_characters_c, vec4 weather_characters_d, vec4 weather_characters_e, vec4 weather_characters_f, vec3 axes_x, vec3 axes_y, vec3 axes_z, float units_per_metre, float wind_response, float time, vec3 field_corner, float field_extent, float field_start, float field_rate, float field_zero, float field_scale, vec2 field_book_cell, vec2 field_book_grid, float field_book_frames, float field_book_slices, float field_book_wraps, float field_book_loops, vec3 field_mean, float fine_strength, float fine_repeats, float fine_swings, sampler2D field_map, sampler2D fine_map, float playback_speed, float playback_offset, float playback_repeat, vec3 volume_corner, float volume_extent, float volume_start, float volume_rate, float volume_zero, float volume_scale, vec2 volume_book_cell, vec2 volume_book_grid, float volume_book_frames, float volume_book_slices, float volume_book_wraps, float volume_book_loops, sampler2D volume_map, vec3 trail_corner, vec2 trail_size, float trail_depth, float trail_start, float trail_rate, vec2 trail_book_cell, vec2 trail_book_grid, float trail_book_frames, float trail_book_slices, float trail_book_wraps, float trail_book_loops, float trail_speed, float trail_offset, float trail_repeat, sampler2D bend_map) {
    vec3 root1;
    vec3 middle2;
    float height3;
    limb_spot(limb_pivot, limb_axis, limb_length, limb_gait, limb_strength, limb_is_root, weather_placement_x, weather_placement_y, weather_placement_z, weather_placement_origin, weather_wind, weather_gustiness, weather_cycle, weather_characters_a, weather_characters_b, weather_characters_c, weather_characters_d, weather_characters_e, weather_characters_f, axes_x, axes_y, axes_z, units_per_metre, root1, middle2, height3);
    vec3 result4 = field_on_limb(middle2, limb_pivot, limb_axis, limb_length, limb_gait, limb_strength, limb_is_root, time, axes_x, axes_y, axes_z, field_corner, field_extent, field_start, field_rate, field_zero, field_scale, field_book_cell, field_book_grid, field_book_frames, field_book_slices, field_book_wraps, field_book_loops, field_mean, fine_strength, fine_repeats, fine_swings, field_map, fine_map);
    vec3 result5 = volume_wind(middle2, time, playback_speed, playback_offset, playback_repeat, axes_x, axes_y, axes_z, volume_corner, volume_extent, volume_start, volume_rate, volume_zero, volume_scale, volume_book_cell, volume_book_grid, volume_book_frames, volume_book_slices, volume_book_wraps, volume_book_loops, volume_map);
    vec3 result6 = trail_bend(root1, height3, time, axes_x, axes_y, axes_z, trail_corner, trail_size, trail_depth, trail_start, trail_rate, trail_book_cell, trail_book_grid, trail_book_frames, trail_book_slices, trail_book_wraps, trail_book_loops, trail_speed, trail_offset, trail_repeat, bend_map);
    vec3 result7 = turn_in_air(limb_pivot, limb_axis, limb_length, limb_gait, limb_strength, limb_is_root, weather_placement_x, weather_placement_y, weather_placement_z, weather_placement_origin, weather_wind, weather_gustiness, weather_cycle, weather_characters_a, weather_characters_b, weather_characters_c, weather_characters_d, weather_characters_e, weather_characters_f, vec3(0.0, 0.0, 0.0) + result4 + result5, result6, wind_response, axes_x, axes_y, axes_z, units_per_metre);
    return result7;
}

// Written as a change, so that no angle changes no bit.
vec3 rotated(vec3 the_vector, vec3 axis, float sine, float cosine) {
    vec3 v1 = cross(axis, the_vector);
    return the_vector + v1 * sine + cross(axis, v1) * (1.0 - cosine);
}

// Bend `spine`, which starts at the pivot, into an arc of the same length. The rest turns with the arc's end.
void bent(vec3 vertex_position, vec3 vertex_normal, vec3 vertex_tangent, vec3 pivot, vec3 spine, vec3 turn, float gait, out vec3 out_position, out vec3 out_normal, out vec3 out_tangent) {
    vec3 v1 = turn / max(sqrt(dot(turn, turn)), 0.000000000001);
    float v2 = sqrt(dot(turn, turn));
    float v3 = v2 * 0.5;
    vec3 result4 = rotated(spine, v1, sin(v3), cos(v3));
    vec3 v5 = result4 * (1.0 - v3 * v3 * (0.16666667 - v3 * v3 / 120.0)) - spine;
    vec3 v6 = vertex_position - pivot - spine;
    float v7 = sin(v2);
    float v8 = cos(v2);
    vec3 result9 = rotated(v6, v1, v7, v8);
    vec3 result10 = rotated(vertex_normal, v1, v7, v8);
    vec3 result11 = rotated(vertex_tangent, v1, v7, v8);
    out_position = vertex_position + v5 + (result9 - v6) * float(gait < 1.5);
    out_normal = result10;
    out_tangent = result11;
}

// A blade of which only the root and the sway are known curves up from the ground, at a pace of its own.
void grown(vec3 vertex_position, vec3 vertex_normal, vec3 vertex_tangent, vec3 root, float sway, float random, float blade_length, float blade_gait, float blade_give, float strength, vec3 weather_placement_x, vec3 weather_placement_y, vec3 weather_placement_z, vec3 weather_placement_origin, vec3 weather_wind, float weather_gustiness, float weather_cycle, vec4 weather_characters_a, vec4 weather_characters_b, vec4 weather_characters_c, vec4 weather_characters_d, vec4 weather_characters_e, vec4 weather_characters_f, vec3 axes_x, vec3 axes_y, vec3 axes_z, float units_per_metre, float wind_response, float time, vec3 field_corner, float field_extent, float field_start, float field_rate, float field_zero, float field_scale, vec2 field_book_cell, vec2 field_book_grid, float field_book_frames, float field_book_slices, float field_book_wraps, float field_book_loops, vec3 field_mean, float fine_strength, float fine_repeats, float fine_swings, sampler2D field_map, sampler2D fine_map, float playback_speed, float playback_offset, float playback_repeat, vec3 volume_corner, float volume_extent, float volume_start, float volume_rate, float volume_zero, float volume_scale, vec2 volume_book_cell, vec2 volume_book_grid, float volume_book_frames, float volume_book_slices, float volume_book_wraps, float volume_book_loops, sampler2D volume_map, vec3 trail_corner, vec2 trail_size, float trail_depth, float trail_start, float trail_rate, vec2 trail_book_cell, vec2 trail_book_grid, float trail_book_frames, float trail_book_slices, float trail_book_wraps, float trail_book_loops, float trail_speed, float trail_offset, float trail_repeat, sampler2D bend_map, out vec3 out_position, out vec3 out_normal, out vec3 out_tangent) {
    vec3 v1 = vec3(0.0, 0.0, 1.0);
    vec3 v2 = vertex_position - root;
    vec3 v3 = (float(1.5 < blade_gait) > 0.5 ? v1 * max(v2.z, 0.0) : v2 * blade_gait);
    vec3 result4 = baked_limb_turn(root, v1, blade_length * (0.7 + 0.6 * random), blade_gait, strength * blade_give, 1.0, weather_placement_x, weather_placement_y, weather_placement_z, weather_placement_origin, weather_wind, weather_gustiness, weather_cycle, weather_characters_a, weather_characters_b, weather_characters_c, weather_characters_d, weather_characters_e, weather_characters_f, axes_x, axes_y, axes_z, units_per_metre, wind_response, time, field_corner, field_extent, field_start, field_rate, field_zero, field_scale, field_book_cell, field_book_grid, field_book_frames, field_book_slices, field_book_wraps, field_book_loops, field_mean, fine_strength, fine_repeats, fine_swings, field_map, fine_map, playback_speed, playback_offset, playback_repeat, volume_corner, volume_extent, volume_start, volume_rate, volume_zero, volume_scale, volume_book_cell, volume_book_grid, volume_book_frames, volume_book_slices, volume_book_wraps, volume_book_loops, volume_map, trail_corner, trail_size, trail_depth, trail_start, trail_rate, trail_book_cell, trail_book_grid, trail_book_frames, trail_book_slices, trail_book_wraps, trail_book_loops, trail_speed, trail_offset, trail_repeat, bend_map);
    float v5 = (float(0.5 < blade_gait) > 0.5 ? sway : float(0.00048828125 < sway));
    vec3 v6 = result4 * (v5 / sqrt(max(sqrt(dot(v2, v2)) / blade_length, 1.3) - 0.3));
    vec3 position7;
    vec3 normal8;
    vec3 tangent9;
    bent(vertex_position, vertex_normal, vertex_tangent, root, v3, v6, blade_gait, position7, normal8, tangent9);
    out_position = position7;
    out_normal = normal8;
    out_tangent = tangent9;
}

// Back in the mesh's axes and unit. A far plant is lowered into the ground, to be gone before it is culled.
void finished(vec3 vertex_position, vec3 vertex_normal, vec3 vertex_tangent, vec3 root, vec3 weather_placement_x, vec3 weather_placement_y, vec3 weather_placement_z, vec3 weather_placement_origin, vec3 weather_wind, float weather_gustiness, float weather_cycle, vec4 weather_characters_a, vec4 weather_characters_b, vec4 weather_characters_c, vec4 weather_characters_d, vec4 weather_characters_e, vec4 weather_characters_f, vec3 viewer, vec2 sink, float height, vec3 space_axes_x, vec3 space_axes_y, vec3 space_axes_z, float space_units_per_metre, out vec3 out_position, out vec3 out_normal, out vec3 out_tangent) {
    vec3 result1 = to_mesh_axes(vertex_position, space_axes_x, space_axes_y, space_axes_z);
    vec3 result2 = in_world(root, weather_placement_x, weather_placement_y, weather_placement_z, weather_placement_origin);
    vec3 result3 = point_in(viewer, space_axes_x, space_axes_y, space_axes_z, space_units_per_metre);
    vec3 v4 = result2 - result3;
    float v5 = (sqrt(dot(v4, v4)) * space_units_per_metre - sink.x) / (max(sink.y, sink.x + 0.01) - sink.x);
    float v6 = min(max(v5, 0.0), 1.0);
    vec3 v7 = space_axes_z * (v6 * v6 * (3.0 - 2.0 * v6) * float(0.0 < sink.y) * height);
    vec3 result8 = to_mesh_axes(vertex_normal, space_axes_x, space_axes_y, space_axes_z);
    vec3 result9 = to_mesh_axes(vertex_tangent, space_axes_x, space_axes_y, space_axes_z);
    out_position = result1 * space_units_per_metre - v7;
    out_normal = result8;
    out_tangent = result9;
}

// Wind, trampling and sinking, from pivots in UVs, where nothing has a parent.
void blades_vertex(vec3 position, vec3 normal, vec3 tangent, vec3 pivot, float sway, float random, vec3 placement_x, vec3 placement_y, vec3 placement_z, vec3 placement_origin, float time, vec3 viewer, vec3 wind, float gustiness, vec4 level_strength, vec4 character_a, vec4 character_b, vec4 character_c, vec4 character_d, vec4 character_e, vec4 character_f, vec2 sink, vec3 axes_x, vec3 axes_y, vec3 axes_z, float units_per_metre, float height, float blade_length, float blade_gait, float blade_give, float wind_response, vec3 field_corner, float field_extent, float field_start, float field_rate, float field_zero, float field_scale, vec2 field_book_cell, vec2 field_book_grid, float field_book_frames, float field_book_slices, float field_book_wraps, float field_book_loops, vec3 field_mean, float fine_strength, float fine_repeats, float fine_swings, sampler2D field_map, sampler2D fine_map, float playback_speed, float playback_offset, float playback_repeat, vec3 volume_corner, float volume_extent, float volume_start, float volume_rate, float volume_zero, float volume_scale, vec2 volume_book_cell, vec2 volume_book_grid, float volume_book_frames, float volume_book_slices, float volume_book_wraps, float volume_book_loops, sampler2D volume_map, vec3 trail_corner, vec2 trail_size, float trail_depth, float trail_start, float trail_rate, vec2 trail_book_cell, vec2 trail_book_grid, float trail_book_frames, float trail_book_slices, float trail_book_wraps, float trail_book_loops, float trail_speed, float trail_offset, float trail_repeat, sampler2D bend_map, out vec3 out_position, out vec3 out_normal, out vec3 out_tangent) {
    vec3 position1;
    vec3 normal2;
    vec3 tangent3;
    vertex_in(position, normal, tangent, axes_x, axes_y, axes_z, units_per_metre, position1, normal2, tangent3);
    vec3 result4 = point_in(pivot, axes_x, axes_y, axes_z, units_per_metre);
    vec3 placement_x5;
    vec3 placement_y6;
    vec3 placement_z7;
    vec3 placement_origin8;
    vec3 wind9;
    float gustiness10;
    float cycle11;
    vec4 characters_a12;
    vec4 characters_b13;
    vec4 characters_c14;
    vec4 characters_d15;
    vec4 characters_e16;
    vec4 characters_f17;
    weather_in(placement_x, placement_y, placement_z, placement_origin, time, wind, gustiness, character_a, character_b, character_c, character_d, character_e, character_f, axes_x, axes_y, axes_z, units_per_metre, placement_x5, placement_y6, placement_z7, placement_origin8, wind9, gustiness10, cycle11, characters_a12, characters_b13, characters_c14, characters_d15, characters_e16, characters_f17);
    vec3 position18;
    vec3 normal19;
    vec3 tangent20;
    grown(position1, normal2, tangent3, result4, sway, random, blade_length, blade_gait, blade_give, level_strength.x, placement_x5, placement_y6, placement_z7, placement_origin8, wind9, gustiness10, cycle11, characters_a12, characters_b13, characters_c14, characters_d15, characters_e16, characters_f17, axes_x, axes_y, axes_z, units_per_metre, wind_response, time, field_corner, field_extent, field_start, field_rate, field_zero, field_scale, field_book_cell, field_book_grid, field_book_frames, field_book_slices, field_book_wraps, field_book_loops, field_mean, fine_strength, fine_repeats, fine_swings, field_map, fine_map, playback_speed, playback_offset, playback_repeat, volume_corner, volume_extent, volume_start, volume_rate, volume_zero, volume_scale, volume_book_cell, volume_book_grid, volume_book_frames, volume_book_slices, volume_book_wraps, volume_book_loops, volume_map, trail_corner, trail_size, trail_depth, trail_start, trail_rate, trail_book_cell, trail_book_grid, trail_book_frames, trail_book_slices, trail_book_wraps, trail_book_loops, trail_speed, trail_offset, trail_repeat, bend_map, position18, normal19, tangent20);
    vec3 position21;
    vec3 normal22;
    vec3 tangent23;
    finished(position18, normal19, tangent20, result4, placement_x5, placement_y6, placement_z7, placement_origin8, wind9, gustiness10, cycle11, characters_a12, characters_b13, characters_c14, characters_d15, characters_e16, characters_f17, viewer, sink, height, axes_x, axes_y, axes_z, units_per_metre, position21, normal22, tangent23);
    out_position = position21;
    out_normal = normal22;
    out_tangent = tangent23;
}

// A plain cut-out surface, for trying the wind out. Give each of the mesh's materials its own map.
void foliage_surface(vec3 position, vec3 normal, vec2 uv, vec2 uv_dx, vec2 uv_dy, vec3 vertex_color, vec3 tint, float vertex_tint, float roughness, float translucency, sampler2D color_map, out vec3 out_color, out float out_alpha, out vec3 out_normal, out vec3 out_point, out float out_occlusion, out float out_sunlight, out float out_roughness, out float out_metallic, out float out_translucency, out vec3 out_emission) {
    vec4 v1 = textureGrad(color_map, uv, uv_dx, uv_dy);
    vec3 v2 = v1.xyz * tint * mix(vec3(1.0, 1.0, 1.0), vertex_color, vertex_tint);
    out_color = v2;
    out_alpha = v1.w;
    out_normal = normal;
    out_point = position;
    out_occlusion = 1.0;
    out_sunlight = 1.0;
    out_roughness = roughness;
    out_metallic = 0.0;
    out_translucency = translucency;
    out_emission = vec3(0.0, 0.0, 0.0);
}

#ifdef BAKEHOUSE_LIBRARY
void bakehouse_vertex(vec3 position, vec3 normal, vec3 tangent, vec3 placement_x, vec3 placement_y, vec3 placement_z, vec3 placement_origin, float time, vec3 viewer, vec2 uv1, vec2 uv2, vec2 uv3, out vec3 out_position, out vec3 out_normal, out vec3 out_tangent) {
    vec3 baked_position;
    vec3 baked_normal;
    vec3 baked_tangent;
    blades_vertex(position, normal, tangent, vec3(uv1.x, uv1.y, uv2.x), float(uv2.y), float(uv3.x), placement_x, placement_y, placement_z, placement_origin, time, viewer, wind, gustiness, level_strength, character_a, character_b, character_c, character_d, character_e, character_f, sink, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_UNITS_PER_METRE, BAKED_HEIGHT, BAKED_BLADE_LENGTH, BAKED_BLADE_GAIT, BAKED_BLADE_GIVE, wind_response, BAKED_FIELD_CORNER, BAKED_FIELD_EXTENT, BAKED_FIELD_START, BAKED_FIELD_RATE, BAKED_FIELD_ZERO, BAKED_FIELD_SCALE, BAKED_FIELD_BOOK_CELL, BAKED_FIELD_BOOK_GRID, BAKED_FIELD_BOOK_FRAMES, BAKED_FIELD_BOOK_SLICES, BAKED_FIELD_BOOK_WRAPS, BAKED_FIELD_BOOK_LOOPS, BAKED_FIELD_MEAN, BAKED_FINE_STRENGTH, BAKED_FINE_REPEATS, BAKED_FINE_SWINGS, field_map, fine_map, playback_speed, playback_offset, playback_repeat, BAKED_VOLUME_CORNER, BAKED_VOLUME_EXTENT, BAKED_VOLUME_START, BAKED_VOLUME_RATE, BAKED_VOLUME_ZERO, BAKED_VOLUME_SCALE, BAKED_VOLUME_BOOK_CELL, BAKED_VOLUME_BOOK_GRID, BAKED_VOLUME_BOOK_FRAMES, BAKED_VOLUME_BOOK_SLICES, BAKED_VOLUME_BOOK_WRAPS, BAKED_VOLUME_BOOK_LOOPS, volume_map, BAKED_TRAIL_CORNER, BAKED_TRAIL_SIZE, BAKED_TRAIL_DEPTH, BAKED_TRAIL_START, BAKED_TRAIL_RATE, BAKED_TRAIL_BOOK_CELL, BAKED_TRAIL_BOOK_GRID, BAKED_TRAIL_BOOK_FRAMES, BAKED_TRAIL_BOOK_SLICES, BAKED_TRAIL_BOOK_WRAPS, BAKED_TRAIL_BOOK_LOOPS, trail_speed, trail_offset, trail_repeat, bend_map, baked_position, baked_normal, baked_tangent);
    out_position = baked_position;
    out_normal = baked_normal;
    out_tangent = baked_tangent;
}

void bakehouse_surface(vec3 position, vec3 normal, vec2 uv, vec2 uv_dx, vec2 uv_dy, vec3 vertex_color, out vec3 out_color, out float out_alpha, out vec3 out_normal, out vec3 out_point, out float out_occlusion, out float out_sunlight, out float out_roughness, out float out_metallic, out float out_translucency, out vec3 out_emission) {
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
    foliage_surface(position, normal, uv, uv_dx, uv_dy, vertex_color, tint, vertex_tint, roughness, translucency, color_map, baked_color, baked_alpha, baked_normal, baked_point, baked_occlusion, baked_sunlight, baked_roughness, baked_metallic, baked_translucency, baked_emission);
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
uniform vec3 viewerPosition;  // The main camera's, in the world.

#ifdef VERTEX
in vec3 position;
in vec3 normal;
in vec2 uv;
in vec3 color;
in vec4 tangent;
in vec2 uv1;
in vec2 uv2;
in vec2 uv3;
out vec3 mesh_position;
out vec3 mesh_normal;
out vec2 mesh_uv;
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
    blades_vertex(position, normal, tangent.xyz, vec3(uv1.x, uv1.y, uv2.x), float(uv2.y), float(uv3.x), modelMatrix[0].xyz, modelMatrix[1].xyz, modelMatrix[2].xyz, modelMatrix[3].xyz, time, viewerPosition, wind, gustiness, level_strength, character_a, character_b, character_c, character_d, character_e, character_f, sink, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_UNITS_PER_METRE, BAKED_HEIGHT, BAKED_BLADE_LENGTH, BAKED_BLADE_GAIT, BAKED_BLADE_GIVE, wind_response, BAKED_FIELD_CORNER, BAKED_FIELD_EXTENT, BAKED_FIELD_START, BAKED_FIELD_RATE, BAKED_FIELD_ZERO, BAKED_FIELD_SCALE, BAKED_FIELD_BOOK_CELL, BAKED_FIELD_BOOK_GRID, BAKED_FIELD_BOOK_FRAMES, BAKED_FIELD_BOOK_SLICES, BAKED_FIELD_BOOK_WRAPS, BAKED_FIELD_BOOK_LOOPS, BAKED_FIELD_MEAN, BAKED_FINE_STRENGTH, BAKED_FINE_REPEATS, BAKED_FINE_SWINGS, field_map, fine_map, playback_speed, playback_offset, playback_repeat, BAKED_VOLUME_CORNER, BAKED_VOLUME_EXTENT, BAKED_VOLUME_START, BAKED_VOLUME_RATE, BAKED_VOLUME_ZERO, BAKED_VOLUME_SCALE, BAKED_VOLUME_BOOK_CELL, BAKED_VOLUME_BOOK_GRID, BAKED_VOLUME_BOOK_FRAMES, BAKED_VOLUME_BOOK_SLICES, BAKED_VOLUME_BOOK_WRAPS, BAKED_VOLUME_BOOK_LOOPS, volume_map, BAKED_TRAIL_CORNER, BAKED_TRAIL_SIZE, BAKED_TRAIL_DEPTH, BAKED_TRAIL_START, BAKED_TRAIL_RATE, BAKED_TRAIL_BOOK_CELL, BAKED_TRAIL_BOOK_GRID, BAKED_TRAIL_BOOK_FRAMES, BAKED_TRAIL_BOOK_SLICES, BAKED_TRAIL_BOOK_WRAPS, BAKED_TRAIL_BOOK_LOOPS, trail_speed, trail_offset, trail_repeat, bend_map, baked_position, baked_normal, baked_tangent);
    mesh_position = baked_position;
    mesh_normal = baked_normal;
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
in vec3 mesh_normal;
in vec2 mesh_uv;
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
    foliage_surface(mesh_position, normalize(mesh_normal) * (gl_FrontFacing ? 1.0 : -1.0), mesh_uv, dFdx(mesh_uv), dFdy(mesh_uv), mesh_color, tint, vertex_tint, roughness, translucency, color_map, baked_color, baked_alpha, baked_normal, baked_point, baked_occlusion, baked_sunlight, baked_roughness, baked_metallic, baked_translucency, baked_emission);
    if (baked_alpha < 0.5) discard;
    float facing = dot(normalize(normal_to_world * baked_normal), sunDirection);
    float sun = mix(max(facing, 0.0), max(-facing, 0.0), baked_translucency);
    sun *= mix(1.0, baked_occlusion, sunOcclusion) * baked_sunlight;
    fragColor = vec4(baked_color * (sunColor * sun + ambientColor * baked_occlusion) + baked_emission, 1.0);
    // The depth is the mesh's own.
}
#endif
#endif
