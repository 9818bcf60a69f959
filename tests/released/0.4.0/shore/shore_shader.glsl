// Made by Bakehouse. Baking again overwrites this file.
// GLSL ES 3.00. Put "#version 300 es" before it, and "#define VERTEX" for the vertex stage.
// Upload images with their top row first, and draw both sides. The output is linear.
// Blend it by SRC_ALPHA, ONE_MINUS_SRC_ALPHA.
// With "#define BAKEHOUSE_LIBRARY" it has no main(), and ends in a function for each stage, for a shader of your own.
precision highp float;
precision highp sampler2D;

uniform highp sampler2D coast_map;
uniform highp sampler2D surf_map;
uniform highp sampler2D profile_map;
uniform highp sampler2D detail_map;
uniform highp sampler2D direction_map;
uniform vec3 deep_color;  // Of deep water, linear. Start with vec3(0.002, 0.03, 0.07).
uniform vec3 crest_color;  // Where light comes through a wave, linear. Start with vec3(0.05, 0.3, 0.22).
uniform float foam;  // Scales the foam. Start with 1.0.
uniform float ripples;  // Scales the steepness of the finest waves. Start with 1.0.
uniform float picture_rows;  // The picture's height in pixels. With fewer, far water is smoother. Start with 1080.0.
uniform vec3 floor_color;  // Of the sand under the water, linear. Start with vec3(0.34, 0.3, 0.22).
uniform float surge;  // Scales the waves' height. Start with 1.0.
uniform float noise;  // How much the waves bend, and differ along the beach and from one to the next. Start with 1.0.
uniform float clarity;  // Through how many metres of water the floor's red fades to about a third. Start with 0.9.

const vec3 BAKED_AXES_X = vec3(1.0, 0.0, 0.0);
const vec3 BAKED_AXES_Y = vec3(0.0, 0.0, -1.0);
const vec3 BAKED_AXES_Z = vec3(0.0, 1.0, 0.0);
const float BAKED_GRID_CELLS = 8.0;
const vec3 BAKED_GRID_CORNER = vec3(306.37518, 0.2, 93.62482);
const vec2 BAKED_GRID_EXTENT = vec2(187.24963, 187.24963);
const float BAKED_GRID_MARGIN = 0.75;
const float BAKED_MAPS_ZERO = 0.0;
const float BAKED_MAPS_SCALE = 1.0;
const float BAKED_SPANS_DEPTH = 13.064475;
const float BAKED_SPANS_DISTANCE = 115.059395;
const float BAKED_SPANS_COUNT = 3.9928079;
const float BAKED_SPANS_FELT = 3.5004184;
const float BAKED_BREAKER_HEIGHT = 0.5;
const float BAKED_BREAKER_LENGTH = 9.68296;
const float BAKED_BREAKER_PERIOD = 3.8183765;
const float BAKED_UNITS_PER_METRE = 1.0;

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

// The depth and the distance to the coast, both negative on land; the count of waves; the depth that they feel.
vec4 coast_at(vec3 the_point, vec3 axes_x, vec3 axes_y, vec3 axes_z, float grid_cells, vec3 grid_corner, vec2 grid_extent, float grid_margin, float maps_zero, float maps_scale, float spans_depth, float spans_distance, float spans_count, float spans_felt, sampler2D coast_map) {
    vec2 result1 = plan_uv(the_point, axes_x, axes_y, axes_z, grid_corner, grid_extent);
    vec4 v2 = (textureLod(coast_map, result1, 0.0) - maps_zero) * maps_scale;
    vec4 v3 = v2 * vec4(spans_depth, spans_distance, spans_count, spans_felt);
    return v3;
}

// One noise bends the crests. Another, new for each wave, makes parts of it taller, and they break sooner. A third
// frays the white water.
void passing_wave(vec3 the_point, float time, vec3 axes_x, vec3 axes_y, vec3 axes_z, float grid_cells, vec3 grid_corner, vec2 grid_extent, float grid_margin, float maps_zero, float maps_scale, float spans_depth, float spans_distance, float spans_count, float spans_felt, float breaker_height, float breaker_length, float breaker_period, float surge, float the_noise, sampler2D coast_map, sampler2D surf_map, sampler2D detail_map, out vec4 out_coast, out vec2 out_heading, out float out_wavelength, out float out_along, out float out_stage, out float out_size, out float out_lump, out float out_strength, out float out_shown) {
    vec4 result1 = coast_at(the_point, axes_x, axes_y, axes_z, grid_cells, grid_corner, grid_extent, grid_margin, maps_zero, maps_scale, spans_depth, spans_distance, spans_count, spans_felt, coast_map);
    vec2 result2 = plan_uv(the_point, axes_x, axes_y, axes_z, grid_corner, grid_extent);
    vec4 v3 = textureLod(surf_map, result2, 0.0);
    vec2 v4 = (vec2(v3.x, v3.y) * 255.0 - 128.0) * 0.031496063;
    float v5 = time / (breaker_period * 8.0);
    vec2 v6 = vec2(dot(the_point, axes_x), dot(the_point, axes_y)) / breaker_length;
    float v7 = (textureLod(detail_map, v6 / 22.0, 0.0).w - 0.5) * 0.36 * the_noise;
    float v8 = result1.z + (v5 - floor(v5)) * 8.0 + v7;
    float v9 = floor(v8);
    vec2 v10 = vec2(0.38, 0.23) * (v9 - floor((v9 + 0.5) / 8.0) * 8.0);
    vec4 v11 = textureLod(detail_map, v6 * 1.1 + v10, 0.0);
    float v12 = min(max((v8 - floor(v8) - 0.0) / 0.1, 0.0), 1.0);
    float v13 = min(max((v8 - floor(v8) - 1.0) / (-0.5), 0.0), 1.0);
    float v14 = the_noise * (v12 * v12 * (3.0 - 2.0 * v12)) * (v13 * v13 * (3.0 - 2.0 * v13));
    float v15 = (v11.w - 0.5 - 0.22 * (v11.z - 0.5)) * v14;
    float v16 = (textureLod(detail_map, v6 / 9.0 + v10, 0.0).w - 0.5) * 0.7 * v14;
    float v17 = max(surge * (1.0 + v16), 0.01);
    float v18 = max(result1.w / (1.4 * breaker_height * v17), 0.00000000000000000001);
    float v19 = 1.0 / (1.0 + exp2(log2(v18) * 1.5));
    float v20 = min(max((v19 - 0.45) / 0.3, 0.0), 1.0);
    float v21 = v15 * (0.055 * (v20 * v20 * (3.0 - 2.0 * v20)) + 0.008) * max(sqrt(dot(v4, v4)), 1.0);
    float v22 = min(max((result1.z - 3.0) / (-1.2), 0.0), 1.0);
    float v23 = min(max((sqrt(dot(v4, v4)) - 0.1) / 0.4, 0.0), 1.0);
    float v24 = v22 * v22 * (3.0 - 2.0 * v22) * (v23 * v23 * (3.0 - 2.0 * v23));
    float v25 = min(min(result2.x, 1.0 - result2.x) * grid_extent.x, min(result2.y, 1.0 - result2.y) * grid_extent.y);
    float v26 = min(max((v25 - 0.0) / (breaker_length - 0.0), 0.0), 1.0);
    float v27 = v24 * (v26 * v26 * (3.0 - 2.0 * v26)) * min(max(surge * 10.0, 0.0), 1.0);
    out_coast = result1;
    out_heading = v4 / max(sqrt(dot(v4, v4)), 0.000000000001);
    out_wavelength = breaker_length / max(sqrt(dot(v4, v4)), 0.6);
    out_along = v8 - floor(v8) + v21;
    out_stage = v19 + 0.05 * v15;
    out_size = v17;
    out_lump = v15;
    out_strength = v27;
    out_shown = v3.z;
}

vec4 outline_at(float along, float stage, float maps_zero, float maps_scale, sampler2D profile_map) {
    vec4 v1 = textureLod(profile_map, vec2(along - floor(along), stage), 0.0);
    return (v1 - maps_zero) * maps_scale;
}

// How far the water that rests at a point has moved, in a mesh whose triangles are at most `spacing` long.
//
// A vertex stays at rest unless all its triangles are clear of the coast, and moves by at most half the room that is
// left. So no part of a triangle is ever above the sea level over land.
vec3 shore_offset(vec3 the_point, float spacing, float time, vec3 axes_x, vec3 axes_y, vec3 axes_z, float grid_cells, vec3 grid_corner, vec2 grid_extent, float grid_margin, float maps_zero, float maps_scale, float spans_depth, float spans_distance, float spans_count, float spans_felt, float breaker_height, float breaker_length, float breaker_period, float surge, float the_noise, sampler2D coast_map, sampler2D surf_map, sampler2D profile_map, sampler2D detail_map) {
    vec4 coast1;
    vec2 heading2;
    float wavelength3;
    float along4;
    float stage5;
    float size6;
    float lump7;
    float strength8;
    float shown9;
    passing_wave(the_point, time, axes_x, axes_y, axes_z, grid_cells, grid_corner, grid_extent, grid_margin, maps_zero, maps_scale, spans_depth, spans_distance, spans_count, spans_felt, breaker_height, breaker_length, breaker_period, surge, the_noise, coast_map, surf_map, detail_map, coast1, heading2, wavelength3, along4, stage5, size6, lump7, strength8, shown9);
    vec4 result10 = outline_at(along4, stage5, maps_zero, maps_scale, profile_map);
    float v11 = coast1.y - 1.5 * grid_extent.x / vec2(textureSize(coast_map, 0)).x;
    float v12 = max(v11 - 2.0 * spacing, 0.0);
    float v13 = min(max((v12 - 0.0) / (2.0 * breaker_height - 0.0), 0.0), 1.0);
    float v14 = min(max((spacing / breaker_length - 0.4) / (-0.28), 0.0), 1.0);
    float v15 = strength8 * (v13 * v13 * (3.0 - 2.0 * v13)) * (v14 * v14 * (3.0 - 2.0 * v14));
    float v16 = max(result10.x * wavelength3 * min(surge, 1.0) * v15, (-0.5) * v12);
    float v17 = min(v16, 0.5 * v12);
    float v18 = min(max((result10.z - 0.6) / 0.4, 0.0), 1.0);
    float v19 = lump7 * 0.7 * (v18 * v18 * (3.0 - 2.0 * v18)) * max(result10.y, 0.0);
    float v20 = max((result10.y + v19) * size6 * breaker_height * v15, (-0.6) * max(coast1.x, 0.0));
    vec3 result21 = to_mesh_axes(vec3(heading2.x * v17, heading2.y * v17, v20), axes_x, axes_y, axes_z);
    return result21;
}

// Water that would be clipped slides up its ray, so that the sea reaches the horizon.
vec3 before_far_plane(vec3 the_point, vec4 eye, vec3 view_x, vec3 view_y, vec3 view_z, vec4 lens) {
    float v1 = 0.93 * lens.w;
    float v2 = dot(eye.xyz - the_point, view_z) / dot(view_z, view_z) * eye.w;
    return the_point + (eye.xyz - the_point) * (1.0 - v1 / max(v2, v1));
}

// Spreads the grid over the view, and raises the waves.
vec3 shore_vertex(vec3 position, vec4 eye, vec3 view_x, vec3 view_y, vec3 view_z, vec4 lens, float time, vec3 axes_x, vec3 axes_y, vec3 axes_z, float grid_cells, vec3 grid_corner, vec2 grid_extent, float grid_margin, float maps_zero, float maps_scale, float spans_depth, float spans_distance, float spans_count, float spans_felt, float breaker_height, float breaker_length, float breaker_period, float surge, float the_noise, sampler2D coast_map, sampler2D surf_map, sampler2D profile_map, sampler2D detail_map) {
    vec2 result1 = grid_share(position, grid_cells, grid_corner, grid_extent, grid_margin, axes_x, axes_y, axes_z);
    vec3 rest2;
    float spacing3;
    grid_spot(result1, eye, view_x, view_y, view_z, lens, grid_cells, grid_corner, grid_extent, grid_margin, axes_x, axes_y, axes_z, rest2, spacing3);
    vec3 result4 = shore_offset(rest2, spacing3, time, axes_x, axes_y, axes_z, grid_cells, grid_corner, grid_extent, grid_margin, maps_zero, maps_scale, spans_depth, spans_distance, spans_count, spans_felt, breaker_height, breaker_length, breaker_period, surge, the_noise, coast_map, surf_map, profile_map, detail_map);
    vec3 result5 = before_far_plane(rest2 + result4, eye, view_x, view_y, view_z, lens);
    return result5;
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

// The sea draws back from the coast between waves, so that it can run up the sand and still stay off the land.
//
// Round a rock it keeps the depth of the water near by, and the rock itself cuts it off.
void swash_at(vec4 wave_coast, vec2 wave_heading, float wave_wavelength, float wave_along, float wave_stage, float wave_size, float wave_lump, float wave_strength, float wave_shown, float height, float surge, float unevenness, out float out_depth, out float out_film, out float out_ebb) {
    float v1 = max(wave_coast.x, wave_coast.w - 0.5 * height);
    float v2 = 0.075 + 0.12 * min(max(surge * 1.1 - wave_size, 0.0), 1.0) + 0.012 * unevenness;
    float v3 = min(max((wave_along - 0.3) / 0.7, 0.0), 1.0);
    float v4 = min(max((wave_along - 0.19) / (-0.05), 0.0), 1.0);
    float v5 = v3 * v3 * (3.0 - 2.0 * v3) + v4 * v4 * (3.0 - 2.0 * v4);
    float v6 = min(max((wave_coast.w / height - 1.0) / (-0.45), 0.0), 1.0);
    float v7 = height * (v2 + 0.22 * v5 * wave_strength) * (v6 * v6 * (3.0 - 2.0 * v6) * min(surge, 1.0));
    out_depth = v1;
    out_film = v1 - v7;
    out_ebb = v5;
}

// Thick foam is a sheet. As it thins, holes open in it, until only threads are left.
float foam_cover(float amount, float lace, float softness) {
    float v1 = 1.0 + softness - amount * (1.0 + 2.0 * softness);
    float v2 = v1 - softness;
    float v3 = min(max((lace - v2) / (v1 + softness - v2), 0.0), 1.0);
    float v4 = v3 * v3 * (3.0 - 2.0 * v3) * min(max(amount * 8.0, 0.0), 1.0);
    return v4 * min(max(0.4 + 0.65 * amount, 0.0), 1.0);
}

// The water's colour times its alpha, and that alpha.
//
// Water takes red first, but one alpha hides all colours alike. So it follows red, and the green and blue that the
// floor would still send up are painted in.
vec4 water_body(float path, float shown, vec3 floor_color, vec3 deep_color) {
    vec3 v1 = vec3(exp2(-path * 1.0 * 1.442695), exp2(-path * 0.17 * 1.442695), exp2(-path * 0.125 * 1.442695));
    vec3 v2 = v1 * shown;
    vec3 v3 = floor_color * (v2 - v2.x) + deep_color * (1.0 - v2);
    return vec4(v3.x, v3.y, v3.z, 1.0 - v2.x);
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

// Clear shallows, white water, and the sand that each wave leaves wet.
void shore_surface(vec3 position, vec2 uv, vec4 eye, vec3 view_x, vec3 view_y, vec3 view_z, vec4 lens, float time, vec3 axes_x, vec3 axes_y, vec3 axes_z, float units_per_metre, float grid_cells, vec3 grid_corner, vec2 grid_extent, float grid_margin, float maps_zero, float maps_scale, float spans_depth, float spans_distance, float spans_count, float spans_felt, float breaker_height, float breaker_length, float breaker_period, vec3 deep_color, vec3 crest_color, vec3 floor_color, float foam, float ripples, float surge, float the_noise, float clarity, float picture_rows, sampler2D coast_map, sampler2D surf_map, sampler2D profile_map, sampler2D detail_map, out vec3 out_color, out float out_alpha, out vec3 out_normal, out vec3 out_point, out float out_occlusion, out float out_sunlight, out float out_roughness, out float out_metallic, out float out_translucency, out vec3 out_emission) {
    vec3 rest1;
    float spacing2;
    grid_spot(uv, eye, view_x, view_y, view_z, lens, grid_cells, grid_corner, grid_extent, grid_margin, axes_x, axes_y, axes_z, rest1, spacing2);
    vec4 coast3;
    vec2 heading4;
    float wavelength5;
    float along6;
    float stage7;
    float size8;
    float lump9;
    float strength10;
    float shown11;
    passing_wave(rest1, time, axes_x, axes_y, axes_z, grid_cells, grid_corner, grid_extent, grid_margin, maps_zero, maps_scale, spans_depth, spans_distance, spans_count, spans_felt, breaker_height, breaker_length, breaker_period, surge, the_noise, coast_map, surf_map, detail_map, coast3, heading4, wavelength5, along6, stage7, size8, lump9, strength10, shown11);
    vec4 result12 = outline_at(along6 + 0.005859375, stage7, maps_zero, maps_scale, profile_map);
    vec4 result13 = outline_at(along6 + 0.0, stage7, maps_zero, maps_scale, profile_map);
    float v14 = (result12.y - result13.y) * breaker_height * size8 * strength10;
    float v15 = 0.005859375 - (result12.x - result13.x) * strength10 * min(surge, 1.0);
    float v16 = min(max(v14 / (max(v15, 0.0008789062) * wavelength5), -1.5), 1.5);
    float v17 = result13.z * strength10;
    vec2 v18 = vec2(dot(rest1, axes_x), dot(rest1, axes_y));
    float v19 = time / (breaker_period * 8.0);
    float v20 = v19 - floor(v19);
    float v21 = v20 * 3.0;
    vec3 to_eye22;
    float footprint23;
    water_sight(rest1, eye, lens, picture_rows, axes_x, axes_y, axes_z, units_per_metre, to_eye22, footprint23);
    float v24 = footprint23 * units_per_metre;
    vec4 result25 = water_detail(detail_map, v18, vec2(-0.96, 0.28), breaker_height * 12.0, v21 - floor(v21), v24);
    float v26 = min(max((along6 - 0.1) / 0.4, 0.0), 1.0);
    float v27 = 0.1 * (v26 * v26 * (3.0 - 2.0 * v26) - along6) * strength10 * wavelength5;
    vec2 v28 = heading4 * (0.3 * min(max(coast3.z, 0.0), 3.0) * breaker_length - v27);
    vec2 v29 = v18 + v28;
    float v30 = v20 * 0.0;
    vec4 result31 = water_detail(detail_map, v29, vec2(1.0, 0.0), breaker_height * 6.1, v30 - floor(v30), v24);
    float v32 = v20 * 1.0;
    vec4 result33 = water_detail(detail_map, v18, vec2(0.28, -0.96), breaker_height * 53.0, v32 - floor(v32), v24);
    float v34 = 0.35 + 0.4 * result25.w + 0.35 * result31.w + 0.35 * result33.w;
    float v35 = v20 * 5.0;
    vec4 result36 = water_detail(detail_map, v18, vec2(0.8, 0.6), breaker_height * 3.3, v35 - floor(v35), v24);
    float v37 = min(max((result13.y - 0.1) / 0.25, 0.0), 1.0);
    float v38 = 0.7 + 0.2 * result36.w + 0.22 * (v37 * v37 * (3.0 - 2.0 * v37));
    float v39 = min(max((v17 - 0.6) / 0.4, 0.0), 1.0);
    float depth40;
    float film41;
    float ebb42;
    swash_at(coast3, heading4, wavelength5, along6, stage7, size8, lump9, strength10, shown11, breaker_height, surge, result31.w, depth40, film41, ebb42);
    float v43 = 0.035 * breaker_height;
    float v44 = min(max((film41 - v43) / (0.0 - v43), 0.0), 1.0);
    float v45 = v44 * v44 * (3.0 - 2.0 * v44) * (0.62 - 0.3 * ebb42) * (0.7 + 0.6 * result36.w);
    float v46 = 1.8 * breaker_height;
    float v47 = min(max((coast3.y - v46) / (0.0 - v46), 0.0), 1.0);
    float v48 = max(v45, v47 * v47 * (3.0 - 2.0 * v47) * (0.3 + 0.4 * result25.w));
    float v49 = max(mix(v17 * v34, v17 * v38, v39 * v39 * (3.0 - 2.0 * v39)), v48);
    float v50 = 0.003 * breaker_height + v24 * 0.03;
    float v51 = -v50;
    float v52 = min(max((film41 - v51) / (v50 - v51), 0.0), 1.0);
    float v53 = v52 * v52 * (3.0 - 2.0 * v52);
    float v54 = min(max(v49 * foam, 0.0), 1.0) * v53;
    float v55 = v20 * 0.0;
    vec4 result56 = water_detail(detail_map, v29, vec2(0.6, -0.8), breaker_height * 1.7, v55 - floor(v55), v24);
    float v57 = log2(max(v24 / breaker_height, 0.0001));
    float v58 = min(max((v57 - (-4.5)) / 3.5, 0.0), 1.0);
    float result59 = foam_cover(v54, mix(result31.z, result56.z, 0.14 + 0.4 * v54), 0.2 + 0.3 * (v58 * v58 * (3.0 - 2.0 * v58)));
    float v60 = min(max((depth40 - 0.0) / (3.0 * breaker_height - 0.0), 0.0), 1.0);
    float v61 = v60 * v60 * (3.0 - 2.0 * v60);
    vec2 v62 = vec2(result36.x, result36.y) * 0.045 + vec2(result25.x, result25.y) * (0.04 + 0.035 * v61);
    vec2 v63 = v62 * (0.6 + 0.7 * result33.w) + vec2(result33.x, result33.y) * (0.06 * v61);
    float v64 = (-0.03) * breaker_height;
    float v65 = min(max((film41 - v64) / (0.3 * breaker_height - v64), 0.0), 1.0);
    float v66 = min(max((v57 - 4.0) / (-5.5), 0.0), 1.0);
    float v67 = v65 * v65 * (3.0 - 2.0 * v65) * (v66 * v66 * (3.0 - 2.0 * v66));
    vec2 v68 = v63 * ripples * v67;
    vec2 v69 = vec2(result56.x, result56.y) + vec2(result36.x, result36.y) + vec2(result25.x, result25.y);
    vec2 v70 = heading4 * (v16 * (1.0 - 0.6 * result59)) + v68 + v69 * (0.13 * result59 * v54 * v54);
    float v71 = min(max((v57 - (-5.0)) / 7.0, 0.0), 1.0);
    float v72 = 0.008 + 0.05 * ripples * (v71 * v71 * (3.0 - 2.0 * v71)) + 0.015 * (1.0 - v53);
    float v73 = max(film41 + result13.y * breaker_height * strength10 * 0.6, 0.0);
    float v74 = 1.7 - 0.7 * abs(to_eye22.z) + 2.0 * dot(v68, vec2(0.8, 0.6)) + 3.0 * min(max(v16, -0.1), 0.3);
    float v75 = min(max((v16 - 0.4) / 1.0, 0.0), 1.0);
    float v76 = v73 * max(v74, 0.5) / (clarity * units_per_metre + 0.000001) + 2.5 * (v75 * v75 * (3.0 - 2.0 * v75)) * (1.0 - stage7);
    float v77 = exp2(log2(max(result36.z, 0.00000000000000000001)) * 3.0) - 0.25;
    float v78 = min(max((v57 - (-2.5)) / (-2.5), 0.0), 1.0);
    vec3 v79 = floor_color * (1.0 + 0.5 * v77 * (v78 * v78 * (3.0 - 2.0 * v78)));
    vec4 result80 = water_body(v76, shown11, v79, deep_color);
    float v81 = min(max(result13.w * strength10 * 0.75 + v54 * 0.3, 0.0), 1.0);
    float v82 = log2(max(1.0 - abs(to_eye22.z), 0.00000000000000000001)) * 4.0;
    float v83 = mix(0.45 + 0.5 * exp2(v82), 1.0, mix(result80.w, 1.0, v81));
    float v84 = v20 * 0.0;
    vec4 result85 = water_detail(detail_map, v18, vec2(0.6, 0.8), breaker_height * 17.0, v84 - floor(v84), v24);
    float v86 = (depth40 - 0.03 * breaker_height * result85.w - 0.0) / (0.018 * breaker_height - 0.0);
    float v87 = min(max(v86, 0.0), 1.0);
    float v88 = mix(v83, 1.0, result59) * (v87 * v87 * (3.0 - 2.0 * v87));
    vec3 color89;
    vec3 normal90;
    float roughness91;
    water_finish(v70, v72, mix(result80.xyz, crest_color, v81) / v83, result59, v88, to_eye22, axes_x, axes_y, axes_z, color89, normal90, roughness91);
    out_color = color89;
    out_alpha = v88;
    out_normal = normal90;
    out_point = position;
    out_occlusion = 1.0;
    out_sunlight = 1.0;
    out_roughness = roughness91;
    out_metallic = 0.0;
    out_translucency = 0.0;
    out_emission = vec3(0.0, 0.0, 0.0);
}

// Towards the nearest coast.
vec3 coast_direction(vec3 the_point, vec3 axes_x, vec3 axes_y, vec3 axes_z, float grid_cells, vec3 grid_corner, vec2 grid_extent, float grid_margin, float maps_zero, float maps_scale, sampler2D direction_map) {
    vec2 result1 = plan_uv(the_point, axes_x, axes_y, axes_z, grid_corner, grid_extent);
    vec3 v2 = textureLod(direction_map, result1, 0.0).xyz - maps_zero;
    return v2 / max(sqrt(dot(v2, v2)), 0.000000000001);
}

vec4 BakehouseCoast(vec3 the_point) {
    vec4 baked_result = coast_at(the_point, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_GRID_CELLS, BAKED_GRID_CORNER, BAKED_GRID_EXTENT, BAKED_GRID_MARGIN, BAKED_MAPS_ZERO, BAKED_MAPS_SCALE, BAKED_SPANS_DEPTH, BAKED_SPANS_DISTANCE, BAKED_SPANS_COUNT, BAKED_SPANS_FELT, coast_map);
    return baked_result;
}

vec3 BakehouseCoastDirection(vec3 the_point) {
    vec3 baked_result = coast_direction(the_point, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_GRID_CELLS, BAKED_GRID_CORNER, BAKED_GRID_EXTENT, BAKED_GRID_MARGIN, BAKED_MAPS_ZERO, BAKED_MAPS_SCALE, direction_map);
    return baked_result;
}

vec3 BakehouseShoreOffset(vec3 the_point, float spacing, float time) {
    vec3 baked_result = shore_offset(the_point, spacing, time, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_GRID_CELLS, BAKED_GRID_CORNER, BAKED_GRID_EXTENT, BAKED_GRID_MARGIN, BAKED_MAPS_ZERO, BAKED_MAPS_SCALE, BAKED_SPANS_DEPTH, BAKED_SPANS_DISTANCE, BAKED_SPANS_COUNT, BAKED_SPANS_FELT, BAKED_BREAKER_HEIGHT, BAKED_BREAKER_LENGTH, BAKED_BREAKER_PERIOD, surge, noise, coast_map, surf_map, profile_map, detail_map);
    return baked_result;
}

#ifdef BAKEHOUSE_LIBRARY
void bakehouse_vertex(vec3 position, vec4 eye, vec3 view_x, vec3 view_y, vec3 view_z, vec4 lens, float time, out vec3 out_result) {
    vec3 baked_result = shore_vertex(position, eye, view_x, view_y, view_z, lens, time, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_GRID_CELLS, BAKED_GRID_CORNER, BAKED_GRID_EXTENT, BAKED_GRID_MARGIN, BAKED_MAPS_ZERO, BAKED_MAPS_SCALE, BAKED_SPANS_DEPTH, BAKED_SPANS_DISTANCE, BAKED_SPANS_COUNT, BAKED_SPANS_FELT, BAKED_BREAKER_HEIGHT, BAKED_BREAKER_LENGTH, BAKED_BREAKER_PERIOD, surge, noise, coast_map, surf_map, profile_map, detail_map);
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
    shore_surface(position, uv, eye, view_x, view_y, view_z, lens, time, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_UNITS_PER_METRE, BAKED_GRID_CELLS, BAKED_GRID_CORNER, BAKED_GRID_EXTENT, BAKED_GRID_MARGIN, BAKED_MAPS_ZERO, BAKED_MAPS_SCALE, BAKED_SPANS_DEPTH, BAKED_SPANS_DISTANCE, BAKED_SPANS_COUNT, BAKED_SPANS_FELT, BAKED_BREAKER_HEIGHT, BAKED_BREAKER_LENGTH, BAKED_BREAKER_PERIOD, deep_color, crest_color, floor_color, foam, ripples, surge, noise, clarity, picture_rows, coast_map, surf_map, profile_map, detail_map, baked_color, baked_alpha, baked_normal, baked_point, baked_occlusion, baked_sunlight, baked_roughness, baked_metallic, baked_translucency, baked_emission);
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
    vec3 baked_result = shore_vertex(position, mesh_eye, inverse(viewMatrix * modelMatrix)[0].xyz, inverse(viewMatrix * modelMatrix)[1].xyz, inverse(viewMatrix * modelMatrix)[2].xyz, lens_of(projectionMatrix, -1.0), time, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_GRID_CELLS, BAKED_GRID_CORNER, BAKED_GRID_EXTENT, BAKED_GRID_MARGIN, BAKED_MAPS_ZERO, BAKED_MAPS_SCALE, BAKED_SPANS_DEPTH, BAKED_SPANS_DISTANCE, BAKED_SPANS_COUNT, BAKED_SPANS_FELT, BAKED_BREAKER_HEIGHT, BAKED_BREAKER_LENGTH, BAKED_BREAKER_PERIOD, surge, noise, coast_map, surf_map, profile_map, detail_map);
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
    shore_surface(mesh_position, mesh_uv, mesh_eye, inverse(viewMatrix * modelMatrix)[0].xyz, inverse(viewMatrix * modelMatrix)[1].xyz, inverse(viewMatrix * modelMatrix)[2].xyz, lens_of(projectionMatrix, -1.0), time, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_UNITS_PER_METRE, BAKED_GRID_CELLS, BAKED_GRID_CORNER, BAKED_GRID_EXTENT, BAKED_GRID_MARGIN, BAKED_MAPS_ZERO, BAKED_MAPS_SCALE, BAKED_SPANS_DEPTH, BAKED_SPANS_DISTANCE, BAKED_SPANS_COUNT, BAKED_SPANS_FELT, BAKED_BREAKER_HEIGHT, BAKED_BREAKER_LENGTH, BAKED_BREAKER_PERIOD, deep_color, crest_color, floor_color, foam, ripples, surge, noise, clarity, picture_rows, coast_map, surf_map, profile_map, detail_map, baked_color, baked_alpha, baked_normal, baked_point, baked_occlusion, baked_sunlight, baked_roughness, baked_metallic, baked_translucency, baked_emission);
    float facing = dot(normalize(normal_to_world * baked_normal), sunDirection);
    float sun = mix(max(facing, 0.0), max(-facing, 0.0), baked_translucency);
    sun *= mix(1.0, baked_occlusion, sunOcclusion) * baked_sunlight;
    fragColor = vec4(baked_color * (sunColor * sun + ambientColor * baked_occlusion) + baked_emission, baked_alpha);
    // The depth is the mesh's own.
}
#endif
#endif
