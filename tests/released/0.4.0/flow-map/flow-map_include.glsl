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

#ifndef BAKEHOUSE_D47E41DCA52D
#define BAKEHOUSE_D47E41DCA52D
const vec3 BAKED_BOUNDS_CORNER = vec3(145.5, 0.0, 1.75);
#endif

#ifndef BAKEHOUSE_51E9D4BF1D68
#define BAKEHOUSE_51E9D4BF1D68
const vec2 BAKED_BOUNDS_EXTENT = vec2(9.0, 4.5);
#endif

#ifndef BAKEHOUSE_FDD94FC19633
#define BAKEHOUSE_FDD94FC19633
const float BAKED_TOP_SPEED = 1.181505;
#endif

#ifndef BAKEHOUSE_4945F9BE1E86
#define BAKEHOUSE_4945F9BE1E86
const float BAKED_UNITS_PER_METRE = 1.0;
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

#ifndef BAKEHOUSE_9E0BC724E43C
#define BAKEHOUSE_9E0BC724E43C
// At a UV from `plan_uv` or `dome_uv`.
void flow_at(sampler2D flow_map, vec2 uv, out vec2 out_velocity, out float out_shift) {
    vec4 v1 = textureLod(flow_map, uv, 0.0);
    out_velocity = (vec2(v1.x, v1.y) - 0.5019608) / 0.49803922;
    out_shift = v1.z;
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

#ifndef BAKEHOUSE_71B92C21D784
#define BAKEHOUSE_71B92C21D784
// In the world, in units a second.
vec3 flow_velocity(vec3 the_point, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 bounds_corner, vec2 bounds_extent, float top_speed, sampler2D flow_map) {
    vec2 result1 = plan_uv(the_point, axes_x, axes_y, axes_z, bounds_corner, bounds_extent);
    vec2 velocity2;
    float shift3;
    flow_at(flow_map, result1, velocity2, shift3);
    vec2 v4 = velocity2 * top_speed;
    vec3 result5 = to_mesh_axes(vec3(v4.x, v4.y, 0.0), axes_x, axes_y, axes_z);
    return result5;
}
#endif

#ifndef BAKEHOUSE_B1C286A1CB31
#define BAKEHOUSE_B1C286A1CB31
// One copy. It is undistorted halfway through its cycle, when it alone is seen.
void flow_phase(vec2 uv, vec2 travel, float cycles, out vec2 out_uv, out float out_weight) {
    float v1 = cycles - floor(cycles);
    float v2 = floor(cycles);
    vec2 v3 = vec2(0.296875, 0.421875) * (v2 - floor((v2 + 0.5) / 64.0) * 64.0);
    out_uv = uv - travel * (v1 - 0.5) + (v3 - floor(v3));
    out_weight = sin(v1 * 3.1415927);
}
#endif

#ifndef BAKEHOUSE_666A274C7449
#define BAKEHOUSE_666A274C7449
// Where to read a tiling pattern, twice. `travel` is how far it moves in one cycle, in its own UVs.
//
// `cycles` is the time over the length of a cycle, plus the flow map's shift.
void flow_phases(vec2 uv, vec2 travel, float cycles, out vec2 out_first_uv, out float out_first_weight, out vec2 out_second_uv, out float out_second_weight) {
    vec2 uv1;
    float weight2;
    flow_phase(uv, travel, cycles, uv1, weight2);
    vec2 uv3;
    float weight4;
    flow_phase(uv + vec2(0.37, 0.59), travel, cycles + 0.5, uv3, weight4);
    out_first_uv = uv1;
    out_first_weight = weight2;
    out_second_uv = uv3;
    out_second_weight = weight4;
}
#endif

#ifndef BAKEHOUSE_22716B34CF5C
#define BAKEHOUSE_22716B34CF5C
// Where to read the pattern, for a place of the map.
void carried(vec2 at, float time, float flow_speed, float flow_cycle, float flow_tile, vec3 bounds_corner, vec2 bounds_extent, float top_speed, float units_per_metre, sampler2D flow_map, out vec2 out_first_uv, out float out_first_weight, out vec2 out_second_uv, out float out_second_weight) {
    float v1 = flow_tile * units_per_metre;
    vec2 velocity2;
    float shift3;
    flow_at(flow_map, at, velocity2, shift3);
    vec2 v4 = velocity2 * vec2(1.0, -1.0) * (top_speed * flow_speed * flow_cycle / v1);
    vec2 first_uv5;
    float first_weight6;
    vec2 second_uv7;
    float second_weight8;
    flow_phases((at - 0.5) * bounds_extent / v1, v4, time / max(flow_cycle, 0.001) + shift3, first_uv5, first_weight6, second_uv7, second_weight8);
    out_first_uv = first_uv5;
    out_first_weight = first_weight6;
    out_second_uv = second_uv7;
    out_second_weight = second_weight8;
}
#endif

#ifndef BAKEHOUSE_C09944C54671
#define BAKEHOUSE_C09944C54671
// Two places at which to read a tiling texture, whose top left is (0, 0).
vec4 flow_uvs(vec3 the_point, float time, float flow_speed, float flow_cycle, float flow_tile, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 bounds_corner, vec2 bounds_extent, float top_speed, float units_per_metre, sampler2D flow_map) {
    vec2 result1 = plan_uv(the_point, axes_x, axes_y, axes_z, bounds_corner, bounds_extent);
    vec2 first_uv2;
    float first_weight3;
    vec2 second_uv4;
    float second_weight5;
    carried(result1, time, flow_speed, flow_cycle, flow_tile, bounds_corner, bounds_extent, top_speed, units_per_metre, flow_map, first_uv2, first_weight3, second_uv4, second_weight5);
    return vec4(first_uv2.x, first_uv2.y, second_uv4.x, second_uv4.y);
}
#endif

#ifndef BAKEHOUSE_F9386F39BDE5
#define BAKEHOUSE_F9386F39BDE5
// Of those two reads, less the texture's mean. Their squares sum to 1.
vec2 flow_weights(vec3 the_point, float time, float flow_speed, float flow_cycle, float flow_tile, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 bounds_corner, vec2 bounds_extent, float top_speed, float units_per_metre, sampler2D flow_map) {
    vec2 result1 = plan_uv(the_point, axes_x, axes_y, axes_z, bounds_corner, bounds_extent);
    vec2 first_uv2;
    float first_weight3;
    vec2 second_uv4;
    float second_weight5;
    carried(result1, time, flow_speed, flow_cycle, flow_tile, bounds_corner, bounds_extent, top_speed, units_per_metre, flow_map, first_uv2, first_weight3, second_uv4, second_weight5);
    return vec2(first_weight3, second_weight5);
}
#endif

uniform highp sampler2D flow_map;
uniform float flow_speed;  // Scales the flow's speed. Start with 1.0.
uniform float flow_cycle;  // Seconds that the pattern is carried before it starts again. Longer is calmer, and stretches it more. Start with 1.0.
uniform float flow_tile;  // The side of the pattern's tile, in metres. Start with 5.0.

vec3 BakehouseFlow(vec3 the_point) {
    vec3 baked_result = flow_velocity(the_point, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_BOUNDS_CORNER, BAKED_BOUNDS_EXTENT, BAKED_TOP_SPEED, flow_map);
    return baked_result;
}

vec4 BakehouseFlowUVs(vec3 the_point, float time) {
    vec4 baked_result = flow_uvs(the_point, time, flow_speed, flow_cycle, flow_tile, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_BOUNDS_CORNER, BAKED_BOUNDS_EXTENT, BAKED_TOP_SPEED, BAKED_UNITS_PER_METRE, flow_map);
    return baked_result;
}

vec2 BakehouseFlowWeights(vec3 the_point, float time) {
    vec2 baked_result = flow_weights(the_point, time, flow_speed, flow_cycle, flow_tile, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_BOUNDS_CORNER, BAKED_BOUNDS_EXTENT, BAKED_TOP_SPEED, BAKED_UNITS_PER_METRE, flow_map);
    return baked_result;
}

