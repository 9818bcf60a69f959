// Made by Bakehouse. Baking again overwrites this file.
#ifndef BAKEHOUSE_DA22171D8606
#define BAKEHOUSE_DA22171D8606
const vec3 BAKED_AXES_X = vec3(1.0, 0.0, 0.0);
#endif

#ifndef BAKEHOUSE_72309871C49C
#define BAKEHOUSE_72309871C49C
const vec3 BAKED_AXES_Y = vec3(0.0, 0.0, -1.0);
#endif

#ifndef BAKEHOUSE_F9EC84A8B9B8
#define BAKEHOUSE_F9EC84A8B9B8
const vec3 BAKED_AXES_Z = vec3(0.0, 1.0, 0.0);
#endif

#ifndef BAKEHOUSE_C67323F2EB26
#define BAKEHOUSE_C67323F2EB26
const float BAKED_GRID_CELLS = 8.0;
#endif

#ifndef BAKEHOUSE_EAB073260B1A
#define BAKEHOUSE_EAB073260B1A
const vec3 BAKED_GRID_CORNER = vec3(306.37518, 0.2, 93.62482);
#endif

#ifndef BAKEHOUSE_4141BD03781E
#define BAKEHOUSE_4141BD03781E
const vec2 BAKED_GRID_EXTENT = vec2(187.24963, 187.24963);
#endif

#ifndef BAKEHOUSE_AE26FDE24C8B
#define BAKEHOUSE_AE26FDE24C8B
const float BAKED_GRID_MARGIN = 0.75;
#endif

#ifndef BAKEHOUSE_D03EAA747E03
#define BAKEHOUSE_D03EAA747E03
const float BAKED_MAPS_ZERO = 0.0;
#endif

#ifndef BAKEHOUSE_8A5684787F01
#define BAKEHOUSE_8A5684787F01
const float BAKED_MAPS_SCALE = 1.0;
#endif

#ifndef BAKEHOUSE_6F53C2A749A3
#define BAKEHOUSE_6F53C2A749A3
const float BAKED_SPANS_DEPTH = 13.064475;
#endif

#ifndef BAKEHOUSE_BD9D063F67FC
#define BAKEHOUSE_BD9D063F67FC
const float BAKED_SPANS_DISTANCE = 115.059395;
#endif

#ifndef BAKEHOUSE_8065715CF72B
#define BAKEHOUSE_8065715CF72B
const float BAKED_SPANS_COUNT = 3.9928079;
#endif

#ifndef BAKEHOUSE_9261DFC45A76
#define BAKEHOUSE_9261DFC45A76
const float BAKED_SPANS_FELT = 3.5004184;
#endif

#ifndef BAKEHOUSE_7A3B3A66AB33
#define BAKEHOUSE_7A3B3A66AB33
const float BAKED_BREAKER_HEIGHT = 0.5;
#endif

#ifndef BAKEHOUSE_85375C820364
#define BAKEHOUSE_85375C820364
const float BAKED_BREAKER_LENGTH = 9.68296;
#endif

#ifndef BAKEHOUSE_63289AF74AC7
#define BAKEHOUSE_63289AF74AC7
const float BAKED_BREAKER_PERIOD = 3.8183765;
#endif

#ifndef BAKEHOUSE_42479EC27F9C
#define BAKEHOUSE_42479EC27F9C
// From the mesh's axes to Z up.
vec3 to_blender_axes(vec3 the_vector, vec3 axes_x, vec3 axes_y, vec3 axes_z) {
    vec3 v1 = vec3(dot(the_vector, axes_x), dot(the_vector, axes_y), dot(the_vector, axes_z));
    return v1;
}
#endif

#ifndef BAKEHOUSE_2E9F915D2D21
#define BAKEHOUSE_2E9F915D2D21
// Where the map is over a point, or under it.
vec2 plan_uv(vec3 the_point, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 bounds_corner, vec2 bounds_extent) {
    vec3 result1 = to_blender_axes(the_point - bounds_corner, axes_x, axes_y, axes_z);
    vec2 v2 = vec2(result1.x / bounds_extent.x, 1.0 - result1.y / bounds_extent.y);
    return v2;
}
#endif

#ifndef BAKEHOUSE_EC9298D9B3D8
#define BAKEHOUSE_EC9298D9B3D8
// The depth and the distance to the coast, both negative on land; the count of waves; the depth that they feel.
vec4 coast_at(vec3 the_point, vec3 axes_x, vec3 axes_y, vec3 axes_z, float grid_cells, vec3 grid_corner, vec2 grid_extent, float grid_margin, float maps_zero, float maps_scale, float spans_depth, float spans_distance, float spans_count, float spans_felt, sampler2D coast_map) {
    vec2 result1 = plan_uv(the_point, axes_x, axes_y, axes_z, grid_corner, grid_extent);
    vec4 v2 = (textureLod(coast_map, result1, 0.0) - maps_zero) * maps_scale;
    vec4 v3 = v2 * vec4(spans_depth, spans_distance, spans_count, spans_felt);
    return v3;
}
#endif

#ifndef BAKEHOUSE_468E51E64352
#define BAKEHOUSE_468E51E64352
// Towards the nearest coast.
vec3 coast_direction(vec3 the_point, vec3 axes_x, vec3 axes_y, vec3 axes_z, float grid_cells, vec3 grid_corner, vec2 grid_extent, float grid_margin, float maps_zero, float maps_scale, sampler2D direction_map) {
    vec2 result1 = plan_uv(the_point, axes_x, axes_y, axes_z, grid_corner, grid_extent);
    vec3 v2 = textureLod(direction_map, result1, 0.0).xyz - maps_zero;
    return v2 / max(sqrt(dot(v2, v2)), 0.000000000001);
}
#endif

#ifndef BAKEHOUSE_5D238A878AB3
#define BAKEHOUSE_5D238A878AB3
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
#endif

#ifndef BAKEHOUSE_E7E48AD426A7
#define BAKEHOUSE_E7E48AD426A7
vec4 outline_at(float along, float stage, float maps_zero, float maps_scale, sampler2D profile_map) {
    vec4 v1 = textureLod(profile_map, vec2(along - floor(along), stage), 0.0);
    return (v1 - maps_zero) * maps_scale;
}
#endif

#ifndef BAKEHOUSE_CE8EE4EC6F63
#define BAKEHOUSE_CE8EE4EC6F63
// From Z up to the mesh's axes.
vec3 to_mesh_axes(vec3 the_vector, vec3 axes_x, vec3 axes_y, vec3 axes_z) {
    vec3 v1 = axes_x * the_vector.x + axes_y * the_vector.y + axes_z * the_vector.z;
    return v1;
}
#endif

#ifndef BAKEHOUSE_029954EBEF64
#define BAKEHOUSE_029954EBEF64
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
#endif

uniform highp sampler2D coast_map;
uniform highp sampler2D direction_map;
uniform highp sampler2D surf_map;
uniform highp sampler2D profile_map;
uniform highp sampler2D detail_map;
uniform float surge;  // Scales the waves' height. Start with 1.0.
uniform float noise;  // How much the waves bend, and differ along the beach and from one to the next. Start with 1.0.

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

