// Made by Bakehouse. Baking again overwrites this file.
// GLSL ES 3.00. Put "#version 300 es" before it, and "#define VERTEX" for the vertex stage.
// Upload images with their top row first, and draw both sides. The output is linear.
// It needs no blending.
// With "#define BAKEHOUSE_LIBRARY" it has no main(), and ends in a function for each stage, for a shader of your own.
precision highp float;
precision highp sampler2D;

uniform highp sampler2D displacement_map;
uniform highp sampler2D normal_map;
uniform highp sampler2D far_map;
uniform highp sampler2D detail_map;
uniform vec3 deep_color;  // Of deep water, linear. Start with vec3(0.002, 0.02, 0.04).
uniform vec3 crest_color;  // Where light comes through a wave, linear. Start with vec3(0.02, 0.2, 0.19).
uniform float foam;  // Scales the foam. Start with 1.0.
uniform float ripples;  // Scales the steepness of the finest waves. Start with 1.0.
uniform float picture_rows;  // The picture's height in pixels. With fewer, far water is smoother. Start with 1080.0.

const vec3 BAKED_AXES_X = vec3(1.0, 0.0, 0.0);
const vec3 BAKED_AXES_Y = vec3(0.0, 0.0, -1.0);
const vec3 BAKED_AXES_Z = vec3(0.0, 1.0, 0.0);
const vec2 BAKED_SEA_BOOK_CELL = vec2(32.0, 32.0);
const vec2 BAKED_SEA_BOOK_GRID = vec2(4.0, 4.0);
const float BAKED_SEA_BOOK_FRAMES = 16.0;
const float BAKED_SEA_BOOK_SLICES = 1.0;
const float BAKED_SEA_BOOK_WRAPS = 1.0;
const float BAKED_SEA_BOOK_LOOPS = 1.0;
const float BAKED_SEA_EXTENT = 70.2598;
const float BAKED_SEA_RATE = 2.0655787;
const float BAKED_SEA_ZERO = 0.0;
const float BAKED_SEA_SCALE = 1.0;
const float BAKED_GRID_CELLS = 8.0;
const vec3 BAKED_GRID_CORNER = vec3(-35.1299, 0.0, 35.1299);
const vec2 BAKED_GRID_EXTENT = vec2(70.2598, 70.2598);
const float BAKED_GRID_MARGIN = 1.577643;
const float BAKED_UNITS_PER_METRE = 1.0;
const vec2 BAKED_FAR_BOOK_CELL = vec2(16.0, 16.0);
const vec2 BAKED_FAR_BOOK_GRID = vec2(4.0, 4.0);
const float BAKED_FAR_BOOK_FRAMES = 16.0;
const float BAKED_FAR_BOOK_SLICES = 1.0;
const float BAKED_FAR_BOOK_WRAPS = 1.0;
const float BAKED_FAR_BOOK_LOOPS = 1.0;
const float BAKED_WAVE_HEIGHT = 0.8708854;
const float BAKED_WAVE_TILT = 0.06689925;
const vec2 BAKED_WAVE_HEADING = vec2(1.0, 0.0);
const float BAKED_WAVE_LIKENESS = 0.5358067;
const float BAKED_WAVE_STREAKS = 0.027670648;
const float BAKED_RIPPLE_SIDE = 52.69485;
const float BAKED_RIPPLE_LAPS = 1.0;

// From the mesh's axes to Z up.
vec3 to_blender_axes(vec3 the_vector, vec3 axes_x, vec3 axes_y, vec3 axes_z) {
    vec3 v1 = vec3(dot(the_vector, axes_x), dot(the_vector, axes_y), dot(the_vector, axes_z));
    return v1;
}

// Where the map is over a point, or under it.
vec2 plan_uv(vec3 the_point, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 bounds_corner, vec2 bounds_extent) {
    vec3 result1 = to_blender_axes(the_point - bounds_corner, axes_x, axes_y, axes_z);
    vec2 v2 = vec2(result1.x / bounds_extent.x, 1.0 - result1.y / bounds_extent.y);
    return v2;
}

// Of a stored vertex. It is the same as its UV.
vec2 grid_share(vec3 position, float grid_cells, vec3 grid_corner, vec2 grid_extent, float grid_margin, vec3 axes_x, vec3 axes_y, vec3 axes_z) {
    vec2 result1 = plan_uv(position, axes_x, axes_y, axes_z, grid_corner, grid_extent);
    return result1;
}

// How far a ray goes while it falls so far. One that never falls goes to the horizon.
float ray_run(float drop, float angle) {
    return drop * cos(angle) / max(sin(min(angle, 2.8)), 0.0004);
}

// From Z up to the mesh's axes.
vec3 to_mesh_axes(vec3 the_vector, vec3 axes_x, vec3 axes_y, vec3 axes_z) {
    vec3 v1 = axes_x * the_vector.x + axes_y * the_vector.y + axes_z * the_vector.z;
    return v1;
}

// Where a point of the grid lies. `share` runs from (0, 0) at the far left to (1, 1) at the near right.
//
// The rows are level whatever the camera's roll. For an orthographic camera, the grid stays as it is stored.
void grid_spot(vec2 share, vec4 eye, vec3 view_x, vec3 view_y, vec3 view_z, vec4 lens, float grid_cells, vec3 grid_corner, vec2 grid_extent, float grid_margin, vec3 axes_x, vec3 axes_y, vec3 axes_z, out vec3 out_rest, out float out_spacing) {
    vec3 result1 = to_blender_axes(eye.xyz - grid_corner, axes_x, axes_y, axes_z);
    vec3 result2 = to_blender_axes(view_z, axes_x, axes_y, axes_z);
    vec3 v3 = result2 / max(sqrt(dot(result2, result2)), 0.000000000001);
    vec2 v4 = vec2(-v3.x, -v3.y);
    vec3 result5 = to_blender_axes(view_y, axes_x, axes_y, axes_z);
    vec3 v6 = result5 / max(sqrt(dot(result5, result5)), 0.000000000001);
    vec2 v7 = (float(0.001 < sqrt(dot(v4, v4))) > 0.5 ? v4 : vec2(v6.x, v6.y));
    vec2 v8 = v7 / max(sqrt(dot(v7, v7)), 0.000000000001);
    float v9 = abs(result1.z);
    float v10 = max(v9, 4.0 * grid_margin);
    float v11 = max(v9 - grid_margin, 0.0);
    float v12 = atan((float(result1.z < 0.0) > 0.5 ? -v3.z : v3.z), sqrt(dot(v4, v4)));
    vec3 v13 = vec3(v8.y, -v8.x, 0.0);
    float v14 = abs(dot(v6, v13));
    vec3 result15 = to_blender_axes(view_x, axes_x, axes_y, axes_z);
    vec3 v16 = result15 / max(sqrt(dot(result15, result15)), 0.000000000001);
    float v17 = abs(dot(v16, v13));
    float v18 = atan(v14 * lens.x + v17 * lens.y, 1.0);
    float v19 = v12 - v18;
    float result20 = ray_run(v11, v19);
    float v21 = v9 + grid_margin;
    float result22 = ray_run(v21, v19);
    float v23 = atan(v10, max(result20, result22) + grid_margin);
    float v24 = max(v12 + v18, 0.05);
    float result25 = ray_run(v11, v24);
    float result26 = ray_run(v21, v24);
    float v27 = atan(v10, min(result25, result26) - grid_margin);
    float v28 = mix(v23, v27, share.y * (0.75 * share.y + 0.25));
    float v29 = v10 * cos(v28) / sin(v28);
    float v30 = v17 * lens.x + v14 * lens.y;
    float v31 = v30 * (max(v29 * cos(v12) + v9 * sin(v12), 0.0) + grid_margin);
    float v32 = v31 + grid_margin;
    vec2 v33 = vec2(result1.x, result1.y) + v8 * v29 + vec2(v13.x, v13.y) * ((2.0 * share.x - 1.0) * v32);
    vec2 v34 = (eye.w > 0.5 ? v33 : vec2(share.x, 1.0 - share.y) * grid_extent);
    vec3 result35 = to_mesh_axes(vec3(v34.x, v34.y, 0.0), axes_x, axes_y, axes_z);
    float v36 = (v27 - v23) * (1.5 * share.y + 0.25) * v10 / (sin(v28) * sin(v28));
    vec2 v37 = (eye.w > 0.5 ? vec2(2.0 * v32 + v30 * v36, v36) : grid_extent);
    out_rest = grid_corner + result35;
    out_spacing = sqrt(dot(v37, v37)) / grid_cells;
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

// How far the water that rests at a point has moved.
vec3 ocean_offset(vec3 the_point, float time, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec2 sea_book_cell, vec2 sea_book_grid, float sea_book_frames, float sea_book_slices, float sea_book_wraps, float sea_book_loops, float sea_extent, float sea_rate, float sea_zero, float sea_scale, sampler2D displacement_map) {
    vec2 v1 = vec2(dot(the_point, axes_x), -dot(the_point, axes_y)) / sea_extent;
    vec4 result2 = flipbook_frames(displacement_map, sea_book_cell, sea_book_grid, sea_book_frames, sea_book_slices, sea_book_wraps, sea_book_loops, v1, time * sea_rate);
    return (result2.xyz - sea_zero) * sea_scale;
}

// Water that would be clipped slides up its ray, so that the sea reaches the horizon.
vec3 before_far_plane(vec3 the_point, vec4 eye, vec3 view_x, vec3 view_y, vec3 view_z, vec4 lens) {
    float v1 = 0.93 * lens.w;
    float v2 = dot(eye.xyz - the_point, view_z) / dot(view_z, view_z) * eye.w;
    return the_point + (eye.xyz - the_point) * (1.0 - v1 / max(v2, v1));
}

// Waves flatten where the rows are too far apart for them.
vec3 ocean_vertex(vec3 position, vec4 eye, vec3 view_x, vec3 view_y, vec3 view_z, vec4 lens, float time, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec2 sea_book_cell, vec2 sea_book_grid, float sea_book_frames, float sea_book_slices, float sea_book_wraps, float sea_book_loops, float sea_extent, float sea_rate, float sea_zero, float sea_scale, float grid_cells, vec3 grid_corner, vec2 grid_extent, float grid_margin, sampler2D displacement_map) {
    vec2 result1 = grid_share(position, grid_cells, grid_corner, grid_extent, grid_margin, axes_x, axes_y, axes_z);
    vec3 rest2;
    float spacing3;
    grid_spot(result1, eye, view_x, view_y, view_z, lens, grid_cells, grid_corner, grid_extent, grid_margin, axes_x, axes_y, axes_z, rest2, spacing3);
    vec3 result4 = ocean_offset(rest2, time, axes_x, axes_y, axes_z, sea_book_cell, sea_book_grid, sea_book_frames, sea_book_slices, sea_book_wraps, sea_book_loops, sea_extent, sea_rate, sea_zero, sea_scale, displacement_map);
    float v5 = min(max((spacing3 / 0.04 / sea_extent - 1.0) / 4.0, 0.0), 1.0);
    vec3 result6 = before_far_plane(rest2 + result4 * (1.0 - v5 * v5 * (3.0 - 2.0 * v5)), eye, view_x, view_y, view_z, lens);
    return result6;
}

// How a point of the water is seen. The position and the eye are in the mesh's space.
void water_sight(vec3 position, vec4 eye, vec4 lens, float picture_rows, vec3 axes_x, vec3 axes_y, vec3 axes_z, float units_per_metre, out vec3 out_to_eye, out float out_footprint) {
    vec3 result1 = to_blender_axes(eye.xyz - position * eye.w, axes_x, axes_y, axes_z);
    vec3 v2 = result1 / max(sqrt(dot(result1, result1)), 0.000000000001);
    float v3 = 2.0 * lens.y / picture_rows * (eye.w > 0.5 ? sqrt(dot(result1, result1)) : 1.0);
    out_to_eye = v2;
    out_footprint = v3 / units_per_metre / sqrt(max(abs(v2.z), 0.02));
}

// The detail map, `side` metres wide, turned `along` a direction and moved that way by `drift` of its sides.
//
// XY is the ripples' tilt, Z the foam's lace and W a slow noise.
vec4 water_detail(sampler2D detail_map, vec2 place, vec2 along, float side, float drift, float footprint) {
    vec2 v1 = vec2(-along.y, along.x);
    vec2 v2 = vec2(dot(place, along) / side - drift, dot(place, v1) / side);
    float v3 = max(footprint / side * vec2(textureSize(detail_map, 0)).x, 1.0);
    vec4 v4 = textureLod(detail_map, v2, log2(v3));
    vec2 v5 = (along * (v4.x - 0.5) + v1 * (v4.y - 0.5)) * 8.0;
    return vec4(v5.x, v5.y, v4.z, v4.w);
}

vec3 tilt_and_foam(vec4 texel, vec3 axes_x, vec3 axes_y, vec3 axes_z) {
    vec3 result1 = to_blender_axes(texel.xyz * 2.0 - 1.0, axes_x, axes_y, axes_z);
    vec3 v2 = vec3(result1.x / max(result1.z, 0.2), result1.y / max(result1.z, 0.2), texel.w);
    return v2;
}

// Thick foam is a sheet. As it thins, holes open in it, until only threads are left.
float foam_cover(float amount, float lace, float softness) {
    float v1 = 1.0 + softness - amount * (1.0 + 2.0 * softness);
    float v2 = v1 - softness;
    float v3 = min(max((lace - v2) / (v1 + softness - v2), 0.0), 1.0);
    float v4 = v3 * v3 * (3.0 - 2.0 * v3) * min(max(amount * 8.0, 0.0), 1.0);
    return v4 * min(max(0.4 + 0.65 * amount, 0.0), 1.0);
}

// Seen from low down, waves hide their far sides. So the normal leans to the eye, and far water is not a mirror.
void water_finish(vec2 water_tilt, float water_blur, vec3 water_color, float water_cover, float water_alpha, vec3 to_eye, vec3 axes_x, vec3 axes_y, vec3 axes_z, out vec3 out_color, out vec3 out_normal, out float out_roughness) {
    vec2 v1 = vec2(to_eye.x, to_eye.y);
    vec2 v2 = v1 / max(sqrt(dot(v1, v1)), 0.000000000001);
    float v3 = dot(water_tilt, v2) + 0.45 * abs(to_eye.z);
    float v4 = (sqrt(v3 * v3 + 4.0 * water_blur * water_blur) - v3) * 0.5 * (1.0 - abs(to_eye.z));
    vec2 v5 = water_tilt + v2 * (v4 * (1.0 - water_cover));
    vec3 v6 = vec3(v5.x, v5.y, 1.0);
    vec3 result7 = to_mesh_axes(v6 / max(sqrt(dot(v6, v6)), 0.000000000001), axes_x, axes_y, axes_z);
    out_color = mix(water_color, vec3(0.76, 0.79, 0.8), water_cover);
    out_normal = result7;
    out_roughness = mix(sqrt(water_blur), 0.8, water_cover);
}

// Waves, ripples and foam. Waves that are too fine for a pixel become roughness.
void ocean_surface(vec3 position, vec2 uv, vec4 eye, vec3 view_x, vec3 view_y, vec3 view_z, vec4 lens, float time, vec3 axes_x, vec3 axes_y, vec3 axes_z, float units_per_metre, vec2 sea_book_cell, vec2 sea_book_grid, float sea_book_frames, float sea_book_slices, float sea_book_wraps, float sea_book_loops, float sea_extent, float sea_rate, float sea_zero, float sea_scale, float grid_cells, vec3 grid_corner, vec2 grid_extent, float grid_margin, vec2 far_book_cell, vec2 far_book_grid, float far_book_frames, float far_book_slices, float far_book_wraps, float far_book_loops, float wave_height, float wave_tilt, vec2 wave_heading, float wave_likeness, float wave_streaks, float ripple_side, float ripple_laps, vec3 deep_color, vec3 crest_color, float foam, float ripples, float picture_rows, sampler2D normal_map, sampler2D far_map, sampler2D detail_map, out vec3 out_color, out float out_alpha, out vec3 out_normal, out vec3 out_point, out float out_occlusion, out float out_sunlight, out float out_roughness, out float out_metallic, out float out_translucency, out vec3 out_emission) {
    vec3 rest1;
    float spacing2;
    grid_spot(uv, eye, view_x, view_y, view_z, lens, grid_cells, grid_corner, grid_extent, grid_margin, axes_x, axes_y, axes_z, rest1, spacing2);
    vec2 v3 = vec2(dot(rest1, axes_x), -dot(rest1, axes_y)) / sea_extent;
    vec2 v4 = vec2(dot(rest1, axes_x), dot(rest1, axes_y));
    vec2 v5 = wave_heading * 0.96 + vec2(-wave_heading.y, wave_heading.x) * 0.28;
    float v6 = time * sea_rate;
    float v7 = v6 / sea_book_frames * 0.0;
    vec3 to_eye8;
    float footprint9;
    water_sight(rest1, eye, lens, picture_rows, axes_x, axes_y, axes_z, units_per_metre, to_eye8, footprint9);
    float v10 = footprint9 * units_per_metre;
    vec4 result11 = water_detail(detail_map, v4, v5, sea_extent * 3.7, v7 - floor(v7), v10);
    vec3 v12 = rest1 - eye.xyz;
    float v13 = max((sqrt(dot(v12, v12)) * eye.w / sea_extent - 1.5) / 2.5, 0.0);
    float v14 = min(v13, 1.0);
    float v15 = (result11.w - 0.5) * 0.12 * (v14 * v14 * (3.0 - 2.0 * v14));
    vec4 result16 = flipbook_frames(normal_map, sea_book_cell, sea_book_grid, sea_book_frames, sea_book_slices, sea_book_wraps, sea_book_loops, v3 + v15, v6);
    vec4 result17 = flipbook_frames(far_map, far_book_cell, far_book_grid, far_book_frames, far_book_slices, far_book_wraps, far_book_loops, v3 + v15, v6);
    float v18 = log2(max(v10 * sea_book_cell.x / sea_extent, 0.001));
    float v19 = min(max((v18 - 0.5) / 2.5, 0.0), 1.0);
    float v20 = v19 * v19 * (3.0 - 2.0 * v19);
    vec3 result21 = tilt_and_foam(mix(result16, result17, v20), axes_x, axes_y, axes_z);
    float v22 = v6 - floor(v6);
    float v23 = 2.0 * v22 * (1.0 - v22) * (1.0 - wave_likeness) * (1.0 - 0.8 * v20);
    float v24 = min(max((v18 - 3.5) / 3.5, 0.0), 1.0);
    float v25 = v24 * v24 * (3.0 - 2.0 * v24);
    vec2 v26 = vec2(result21.x, result21.y) * (1.0 / sqrt(1.0 - v23) * (1.0 - v25));
    vec2 v27 = wave_heading * 0.91 + vec2(-wave_heading.y, wave_heading.x) * 0.41;
    float v28 = v6 / sea_book_frames * ripple_laps;
    vec4 result29 = water_detail(detail_map, v4, v27, ripple_side, v28 - floor(v28), v10);
    vec2 v30 = wave_heading * 0.88 + vec2(-wave_heading.y, wave_heading.x) * (-0.47);
    float v31 = v6 / sea_book_frames * (ripple_laps * 2.0);
    vec4 result32 = water_detail(detail_map, v4, v30, ripple_side * 0.43, v31 - floor(v31), v10);
    vec2 v33 = wave_heading * 0.99 + vec2(-wave_heading.y, wave_heading.x) * 0.14;
    float v34 = v6 / sea_book_frames * (ripple_laps * 3.0);
    vec4 result35 = water_detail(detail_map, v4, v33, ripple_side * 0.15, v34 - floor(v34), v10);
    vec4 v36 = result29 + result32 + result35 * 0.7;
    float v37 = ripples * wave_tilt * (0.2 + 0.32 * result11.w);
    vec2 v38 = v26 + vec2(v36.x, v36.y) * v37 + vec2(result11.x, result11.y) * (wave_tilt * 0.12 * v20);
    float v39 = min(max((v18 - (-5.0)) / 6.0, 0.0), 1.0);
    float v40 = 0.005 + v37 * 0.6 * (v39 * v39 * (3.0 - 2.0 * v39)) + wave_tilt * (0.2 * v20 + 0.15 * v25);
    float v41 = (dot(position, axes_z) / wave_height * (1.0 - v20) - (-0.25)) / 1.15;
    float v42 = min(max(v41, 0.0), 1.0);
    float v43 = dot(vec2(result21.x, result21.y), vec2(to_eye8.x, to_eye8.y));
    float v44 = v42 * v42 * (3.0 - 2.0 * v42) * min(max(0.3 + 2.5 * v43, 0.0), 1.0);
    vec2 v45 = wave_heading * 1.0 + vec2(-wave_heading.y, wave_heading.x) * 0.0;
    float v46 = v6 / sea_book_frames * 0.0;
    vec4 result47 = water_detail(detail_map, v4, v45, ripple_side * 0.8, v46 - floor(v46), v10);
    vec4 result48 = water_detail(detail_map, v4 - wave_heading * (0.85 * dot(v4, wave_heading)), wave_heading, ripple_side * 1.3, 0.0, v10);
    float v49 = result21.z * (0.45 + 1.1 * result11.z) * (0.6 + 0.4 * result47.w + 0.4 * result48.w);
    vec2 v50 = wave_heading * 0.6 + vec2(-wave_heading.y, wave_heading.x) * 0.8;
    float v51 = v6 / sea_book_frames * 0.0;
    vec4 result52 = water_detail(detail_map, v4, v50, ripple_side * 0.19, v51 - floor(v51), v10);
    float v53 = min(max(v49, wave_streaks * result48.z * result48.w) * foam, 0.82 + 0.12 * result52.w);
    float v54 = v53 * (1.0 - v25);
    vec3 v55 = mix(deep_color, crest_color, min(max(v44 * 0.8 + 0.04 + min(v54 * 1.2, 0.5), 0.0), 1.0));
    float v56 = min(max((v18 - (-3.0)) / 3.0, 0.0), 1.0);
    float result57 = foam_cover(v54, mix(result47.z, result52.z, 0.35), 0.2 + 0.25 * (v56 * v56 * (3.0 - 2.0 * v56)));
    vec3 color58;
    vec3 normal59;
    float roughness60;
    water_finish(v38, v40, v55, result57, 1.0, to_eye8, axes_x, axes_y, axes_z, color58, normal59, roughness60);
    out_color = color58;
    out_alpha = 1.0;
    out_normal = normal59;
    out_point = position;
    out_occlusion = 1.0;
    out_sunlight = 1.0;
    out_roughness = roughness60;
    out_metallic = 0.0;
    out_translucency = 0.0;
    out_emission = vec3(0.0, 0.0, 0.0);
}

// Of the water that rests at a point, with its foam in W.
vec4 ocean_normal(vec3 the_point, float time, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec2 sea_book_cell, vec2 sea_book_grid, float sea_book_frames, float sea_book_slices, float sea_book_wraps, float sea_book_loops, float sea_extent, float sea_rate, float sea_zero, float sea_scale, sampler2D normal_map) {
    vec2 v1 = vec2(dot(the_point, axes_x), -dot(the_point, axes_y)) / sea_extent;
    vec4 result2 = flipbook_frames(normal_map, sea_book_cell, sea_book_grid, sea_book_frames, sea_book_slices, sea_book_wraps, sea_book_loops, v1, time * sea_rate);
    vec3 v3 = result2.xyz * 2.0 - 1.0;
    vec3 v4 = v3 / max(sqrt(dot(v3, v3)), 0.000000000001);
    return vec4(v4.x, v4.y, v4.z, result2.w);
}

vec3 nearer_origin(vec3 guess, vec3 the_point, float time, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec2 sea_book_cell, vec2 sea_book_grid, float sea_book_frames, float sea_book_slices, float sea_book_wraps, float sea_book_loops, float sea_extent, float sea_rate, float sea_zero, float sea_scale, sampler2D displacement_map) {
    vec3 result1 = ocean_offset(guess, time, axes_x, axes_y, axes_z, sea_book_cell, sea_book_grid, sea_book_frames, sea_book_slices, sea_book_wraps, sea_book_loops, sea_extent, sea_rate, sea_zero, sea_scale, displacement_map);
    return the_point - result1;
}

// Of the moved surface, straight over or under a point.
float ocean_height(vec3 the_point, float time, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec2 sea_book_cell, vec2 sea_book_grid, float sea_book_frames, float sea_book_slices, float sea_book_wraps, float sea_book_loops, float sea_extent, float sea_rate, float sea_zero, float sea_scale, sampler2D displacement_map) {
    vec3 guess2 = the_point;
    for (int i3 = 0; i3 < 4; i3++) {
        vec3 result1 = nearer_origin(guess2, the_point, time, axes_x, axes_y, axes_z, sea_book_cell, sea_book_grid, sea_book_frames, sea_book_slices, sea_book_wraps, sea_book_loops, sea_extent, sea_rate, sea_zero, sea_scale, displacement_map);
        guess2 = result1;
    }
    return dot(the_point - guess2, axes_z);
}

vec3 BakehouseOceanOffset(vec3 the_point, float time) {
    vec3 baked_result = ocean_offset(the_point, time, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_SEA_BOOK_CELL, BAKED_SEA_BOOK_GRID, BAKED_SEA_BOOK_FRAMES, BAKED_SEA_BOOK_SLICES, BAKED_SEA_BOOK_WRAPS, BAKED_SEA_BOOK_LOOPS, BAKED_SEA_EXTENT, BAKED_SEA_RATE, BAKED_SEA_ZERO, BAKED_SEA_SCALE, displacement_map);
    return baked_result;
}

vec4 BakehouseOceanNormal(vec3 the_point, float time) {
    vec4 baked_result = ocean_normal(the_point, time, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_SEA_BOOK_CELL, BAKED_SEA_BOOK_GRID, BAKED_SEA_BOOK_FRAMES, BAKED_SEA_BOOK_SLICES, BAKED_SEA_BOOK_WRAPS, BAKED_SEA_BOOK_LOOPS, BAKED_SEA_EXTENT, BAKED_SEA_RATE, BAKED_SEA_ZERO, BAKED_SEA_SCALE, normal_map);
    return baked_result;
}

float BakehouseOceanHeight(vec3 the_point, float time) {
    float baked_result = ocean_height(the_point, time, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_SEA_BOOK_CELL, BAKED_SEA_BOOK_GRID, BAKED_SEA_BOOK_FRAMES, BAKED_SEA_BOOK_SLICES, BAKED_SEA_BOOK_WRAPS, BAKED_SEA_BOOK_LOOPS, BAKED_SEA_EXTENT, BAKED_SEA_RATE, BAKED_SEA_ZERO, BAKED_SEA_SCALE, displacement_map);
    return baked_result;
}

#ifdef BAKEHOUSE_LIBRARY
void bakehouse_vertex(vec3 position, vec4 eye, vec3 view_x, vec3 view_y, vec3 view_z, vec4 lens, float time, out vec3 out_result) {
    vec3 baked_result = ocean_vertex(position, eye, view_x, view_y, view_z, lens, time, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_SEA_BOOK_CELL, BAKED_SEA_BOOK_GRID, BAKED_SEA_BOOK_FRAMES, BAKED_SEA_BOOK_SLICES, BAKED_SEA_BOOK_WRAPS, BAKED_SEA_BOOK_LOOPS, BAKED_SEA_EXTENT, BAKED_SEA_RATE, BAKED_SEA_ZERO, BAKED_SEA_SCALE, BAKED_GRID_CELLS, BAKED_GRID_CORNER, BAKED_GRID_EXTENT, BAKED_GRID_MARGIN, displacement_map);
    out_result = baked_result;
}

void bakehouse_surface(vec3 position, vec2 uv, vec4 eye, vec3 view_x, vec3 view_y, vec3 view_z, vec4 lens, float time, out vec3 out_color, out float out_alpha, out vec3 out_normal, out vec3 out_point, out float out_occlusion, out float out_sunlight, out float out_roughness, out float out_metallic, out float out_translucency, out vec3 out_emission) {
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
    ocean_surface(position, uv, eye, view_x, view_y, view_z, lens, time, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_UNITS_PER_METRE, BAKED_SEA_BOOK_CELL, BAKED_SEA_BOOK_GRID, BAKED_SEA_BOOK_FRAMES, BAKED_SEA_BOOK_SLICES, BAKED_SEA_BOOK_WRAPS, BAKED_SEA_BOOK_LOOPS, BAKED_SEA_EXTENT, BAKED_SEA_RATE, BAKED_SEA_ZERO, BAKED_SEA_SCALE, BAKED_GRID_CELLS, BAKED_GRID_CORNER, BAKED_GRID_EXTENT, BAKED_GRID_MARGIN, BAKED_FAR_BOOK_CELL, BAKED_FAR_BOOK_GRID, BAKED_FAR_BOOK_FRAMES, BAKED_FAR_BOOK_SLICES, BAKED_FAR_BOOK_WRAPS, BAKED_FAR_BOOK_LOOPS, BAKED_WAVE_HEIGHT, BAKED_WAVE_TILT, BAKED_WAVE_HEADING, BAKED_WAVE_LIKENESS, BAKED_WAVE_STREAKS, BAKED_RIPPLE_SIDE, BAKED_RIPPLE_LAPS, deep_color, crest_color, foam, ripples, picture_rows, normal_map, far_map, detail_map, baked_color, baked_alpha, baked_normal, baked_point, baked_occlusion, baked_sunlight, baked_roughness, baked_metallic, baked_translucency, baked_emission);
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
out vec3 mesh_position;
out vec2 mesh_uv;
flat out vec4 mesh_eye;
flat out mat3 normal_to_world;

void main() {
    mat4 view_to_mesh = inverse(viewMatrix * modelMatrix);
    mesh_eye = projectionMatrix[3][3] > 0.5 ? view_to_mesh[2] : view_to_mesh[3];
    normal_to_world = transpose(inverse(mat3(modelMatrix)));
    vec3 baked_result = ocean_vertex(position, mesh_eye, inverse(viewMatrix * modelMatrix)[0].xyz, inverse(viewMatrix * modelMatrix)[1].xyz, inverse(viewMatrix * modelMatrix)[2].xyz, lens_of(projectionMatrix, -1.0), time, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_SEA_BOOK_CELL, BAKED_SEA_BOOK_GRID, BAKED_SEA_BOOK_FRAMES, BAKED_SEA_BOOK_SLICES, BAKED_SEA_BOOK_WRAPS, BAKED_SEA_BOOK_LOOPS, BAKED_SEA_EXTENT, BAKED_SEA_RATE, BAKED_SEA_ZERO, BAKED_SEA_SCALE, BAKED_GRID_CELLS, BAKED_GRID_CORNER, BAKED_GRID_EXTENT, BAKED_GRID_MARGIN, displacement_map);
    mesh_position = baked_result;
    mesh_uv = uv;
    gl_Position = projectionMatrix * viewMatrix * modelMatrix * vec4(mesh_position, 1.0);
}
#else
uniform vec3 sunDirection;  // In the world, towards the sun.
uniform vec3 sunColor;
uniform vec3 ambientColor;
uniform float sunOcclusion;  // How much occlusion darkens the sun too. 0.7 suits most foliage.
in vec3 mesh_position;
in vec2 mesh_uv;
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
    ocean_surface(mesh_position, mesh_uv, mesh_eye, inverse(viewMatrix * modelMatrix)[0].xyz, inverse(viewMatrix * modelMatrix)[1].xyz, inverse(viewMatrix * modelMatrix)[2].xyz, lens_of(projectionMatrix, -1.0), time, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_UNITS_PER_METRE, BAKED_SEA_BOOK_CELL, BAKED_SEA_BOOK_GRID, BAKED_SEA_BOOK_FRAMES, BAKED_SEA_BOOK_SLICES, BAKED_SEA_BOOK_WRAPS, BAKED_SEA_BOOK_LOOPS, BAKED_SEA_EXTENT, BAKED_SEA_RATE, BAKED_SEA_ZERO, BAKED_SEA_SCALE, BAKED_GRID_CELLS, BAKED_GRID_CORNER, BAKED_GRID_EXTENT, BAKED_GRID_MARGIN, BAKED_FAR_BOOK_CELL, BAKED_FAR_BOOK_GRID, BAKED_FAR_BOOK_FRAMES, BAKED_FAR_BOOK_SLICES, BAKED_FAR_BOOK_WRAPS, BAKED_FAR_BOOK_LOOPS, BAKED_WAVE_HEIGHT, BAKED_WAVE_TILT, BAKED_WAVE_HEADING, BAKED_WAVE_LIKENESS, BAKED_WAVE_STREAKS, BAKED_RIPPLE_SIDE, BAKED_RIPPLE_LAPS, deep_color, crest_color, foam, ripples, picture_rows, normal_map, far_map, detail_map, baked_color, baked_alpha, baked_normal, baked_point, baked_occlusion, baked_sunlight, baked_roughness, baked_metallic, baked_translucency, baked_emission);
    if (baked_alpha < 0.5) discard;
    float facing = dot(normalize(normal_to_world * baked_normal), sunDirection);
    float sun = mix(max(facing, 0.0), max(-facing, 0.0), baked_translucency);
    sun *= mix(1.0, baked_occlusion, sunOcclusion) * baked_sunlight;
    fragColor = vec4(baked_color * (sunColor * sun + ambientColor * baked_occlusion) + baked_emission, 1.0);
    // The depth is the mesh's own.
}
#endif
#endif
