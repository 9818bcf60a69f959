// Made by Bakehouse. Baking again overwrites this file.
// GLSL ES 3.00. Put "#version 300 es" before it, and "#define VERTEX" for the vertex stage.
// Upload images with their top row first, and draw both sides. The output is linear.
// Blend it by SRC_ALPHA, ONE_MINUS_SRC_ALPHA.
// With "#define BAKEHOUSE_LIBRARY" it has no main(), and ends in a function for each stage, for a shader of your own.
precision highp float;
precision highp sampler2D;

uniform highp sampler2D flow_map;
uniform highp sampler2D mask_map;
uniform highp sampler2D pattern_map;
uniform float flow_speed;  // Scales the flow's speed. Start with 1.0.
uniform float flow_cycle;  // Seconds that the pattern is carried before it starts again. Longer is calmer, and stretches it more. Start with 1.0.
uniform float flow_tile;  // The side of the pattern's tile, in metres. Start with 5.0.
uniform float water_ripples;  // How steep the ripples are. Start with 1.0.
uniform float water_foam;  // How much foam there is. Start with 1.0.
uniform float water_clarity;  // The depth at which the bed fades, in metres. Start with 0.3.
uniform vec3 water_deep;  // Linear. Start with vec3(0.004, 0.04, 0.055).
uniform vec3 water_shallow;  // Linear. Start with vec3(0.05, 0.19, 0.17).

const vec3 BAKED_AXES_X = vec3(1.0, 0.0, 0.0);
const vec3 BAKED_AXES_Y = vec3(0.0, 0.0, -1.0);
const vec3 BAKED_AXES_Z = vec3(0.0, 1.0, 0.0);
const vec3 BAKED_BOUNDS_CORNER = vec3(145.5, 0.0, 1.75);
const vec2 BAKED_BOUNDS_EXTENT = vec2(9.0, 4.5);
const float BAKED_TOP_SPEED = 1.181505;
const float BAKED_UNITS_PER_METRE = 1.0;

vec3 in_world(vec3 the_point, vec3 placement_x, vec3 placement_y, vec3 placement_z, vec3 placement_origin) {
    vec3 v1 = placement_origin + placement_x * the_point.x + placement_y * the_point.y;
    return v1 + placement_z * the_point.z;
}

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

// The unit direction in which the camera sees a point.
vec3 view_ray(vec3 position, vec4 eye) {
    vec3 v1 = position * eye.w - eye.xyz;
    return v1 / max(sqrt(dot(v1, v1)), 0.000000000001);
}

// A mesh's normal in the world. It holds for any scale, mirrored too.
vec3 placed_normal(vec3 normal, vec3 x, vec3 y, vec3 z) {
    vec3 v1 = cross(y, z);
    vec3 v2 = v1 * normal.x + cross(z, x) * normal.y + cross(x, y) * normal.z;
    vec3 v3 = v2 / dot(x, v1);
    return v3 / max(sqrt(dot(v3, v3)), 0.000000000001);
}

// At a UV from `plan_uv` or `dome_uv`.
void flow_at(sampler2D flow_map, vec2 uv, out vec2 out_velocity, out float out_shift) {
    vec4 v1 = textureLod(flow_map, uv, 0.0);
    out_velocity = (vec2(v1.x, v1.y) - 0.5019608) / 0.49803922;
    out_shift = v1.z;
}

// One copy. It is undistorted halfway through its cycle, when it alone is seen.
void flow_phase(vec2 uv, vec2 travel, float cycles, out vec2 out_uv, out float out_weight) {
    float v1 = cycles - floor(cycles);
    float v2 = floor(cycles);
    vec2 v3 = vec2(0.296875, 0.421875) * (v2 - floor((v2 + 0.5) / 64.0) * 64.0);
    out_uv = uv - travel * (v1 - 0.5) + (v3 - floor(v3));
    out_weight = sin(v1 * 3.1415927);
}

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

// Of the two reads. `mean` is the pattern's: 0.5 for a normal map's red and green, or for noise.
vec4 flow_blend(vec4 first, vec4 second, vec2 phases_first_uv, float phases_first_weight, vec2 phases_second_uv, float phases_second_weight, vec4 mean) {
    vec4 v1 = mean + (first - mean) * phases_first_weight + (second - mean) * phases_second_weight;
    return v1;
}

// The pattern's four noises, in deviations. `pixel` is a pixel's width in its tiles.
vec4 flowing_noise(vec2 phases_first_uv, float phases_first_weight, vec2 phases_second_uv, float phases_second_weight, float pixel, sampler2D pattern_map) {
    float v1 = log2(max(pixel * vec2(textureSize(pattern_map, 0)).x, 1.0));
    vec4 result2 = flow_blend(textureLod(pattern_map, phases_first_uv, v1), textureLod(pattern_map, phases_second_uv, v1), phases_first_uv, phases_first_weight, phases_second_uv, phases_second_weight, vec4(0.5, 0.5, 0.5, 0.5));
    return (result2 - 0.5) * 8.0;
}

// From Z up to the mesh's axes.
vec3 to_mesh_axes(vec3 the_vector, vec3 axes_x, vec3 axes_y, vec3 axes_z) {
    vec3 v1 = axes_x * the_vector.x + axes_y * the_vector.y + axes_z * the_vector.z;
    return v1;
}

// Water for any mesh, since it reads the map by its place in the world. It is rougher where it is quick.
void flowing_water(vec3 position, vec3 normal, vec4 eye, float pixel_size, vec3 placement_x, vec3 placement_y, vec3 placement_z, vec3 placement_origin, float time, float flow_speed, float flow_cycle, float flow_tile, float water_ripples, float water_foam, float water_clarity, vec3 water_deep, vec3 water_shallow, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 bounds_corner, vec2 bounds_extent, float top_speed, float units_per_metre, sampler2D flow_map, sampler2D mask_map, sampler2D pattern_map, out vec3 out_color, out float out_alpha, out vec3 out_normal, out vec3 out_point, out float out_occlusion, out float out_sunlight, out float out_roughness, out float out_metallic, out float out_translucency, out vec3 out_emission) {
    vec3 result1 = in_world(position, placement_x, placement_y, placement_z, placement_origin);
    vec2 result2 = plan_uv(result1, axes_x, axes_y, axes_z, bounds_corner, bounds_extent);
    vec4 v3 = textureLod(mask_map, result2, 0.0);
    float v4 = v3.z * v3.z * 8.0;
    float v5 = 1.0 - exp2(-v4 / max(water_clarity, 0.001) * 1.442695);
    float v6 = (v3.y - 0.5) * 8.0;
    float v7 = min(max((v6 - 0.2) / 1.8, 0.0), 1.0);
    float v8 = v3.x * (0.85 + 0.2 * v6) + 0.3 * (v7 * v7 * (3.0 - 2.0 * v7));
    float v9 = min(max(v8 * water_foam, 0.0), 1.0);
    vec3 v10 = mix(water_shallow, water_deep, min(max(v5 - 0.7 * v9 + 0.04 * v6, 0.0), 1.0));
    vec3 result11 = view_ray(position, eye);
    vec3 result12 = placed_normal(normal, placement_x, placement_y, placement_z);
    vec2 first_uv13;
    float first_weight14;
    vec2 second_uv15;
    float second_weight16;
    carried(result2, time, flow_speed, flow_cycle, flow_tile, bounds_corner, bounds_extent, top_speed, units_per_metre, flow_map, first_uv13, first_weight14, second_uv15, second_weight16);
    float v17 = 0.5 * pixel_size * sqrt(dot(placement_x, placement_x)) / (flow_tile * units_per_metre);
    vec4 result18 = flowing_noise(first_uv13, first_weight14, second_uv15, second_weight16, v17, pattern_map);
    vec3 result19 = to_mesh_axes(vec3(result18.x, result18.y, 0.0), axes_x, axes_y, axes_z);
    vec2 velocity20;
    float shift21;
    flow_at(flow_map, result2, velocity20, shift21);
    float v22 = 0.04 + 0.14 * sqrt(dot(velocity20, velocity20)) + 0.06 * v3.x;
    vec3 v23 = result12 - result19 * (water_ripples * v22);
    vec3 v24 = vec3(dot(v23, placement_x), dot(v23, placement_y), dot(v23, placement_z));
    vec3 v25 = v24 / max(sqrt(dot(v24, v24)), 0.000000000001);
    float v26 = log2(max(1.0 - abs(dot(result11, v25)), 0.00000000000000000001));
    float v27 = exp2(v26 * 4.0);
    float v28 = (v9 * (2.2 + 0.6 * result18.w) - abs(result18.z) - 0.12 - 0.0) / 1.3;
    float v29 = min(max(v28, 0.0), 1.0);
    float v30 = min(max((v4 - 0.0) / 0.03, 0.0), 1.0);
    float v31 = v29 * v29 * (3.0 - 2.0 * v29) * (v30 * v30 * (3.0 - 2.0 * v30));
    vec3 v32 = mix(mix(v10, vec3(0.3, 0.42, 0.52), 0.25 * v27), vec3(0.76, 0.8, 0.8), v31);
    float v33 = min(max((v4 - 0.0) / 0.04, 0.0), 1.0);
    float v34 = max(mix(v5, 1.0, v27) * (v33 * v33 * (3.0 - 2.0 * v33)), v31);
    out_color = v32;
    out_alpha = v34;
    out_normal = v25;
    out_point = position;
    out_occlusion = 1.0;
    out_sunlight = 1.0;
    out_roughness = 0.1 + 0.6 * v31;
    out_metallic = 0.0;
    out_translucency = 0.0;
    out_emission = vec3(0.0, 0.0, 0.0);
}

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

#ifdef BAKEHOUSE_LIBRARY
void bakehouse_surface(vec3 position, vec3 normal, vec4 eye, float pixel_size, vec3 placement_x, vec3 placement_y, vec3 placement_z, vec3 placement_origin, float time, out vec3 out_color, out float out_alpha, out vec3 out_normal, out vec3 out_point, out float out_occlusion, out float out_sunlight, out float out_roughness, out float out_metallic, out float out_translucency, out vec3 out_emission) {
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
    flowing_water(position, normal, eye, pixel_size, placement_x, placement_y, placement_z, placement_origin, time, flow_speed, flow_cycle, flow_tile, water_ripples, water_foam, water_clarity, water_deep, water_shallow, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_BOUNDS_CORNER, BAKED_BOUNDS_EXTENT, BAKED_TOP_SPEED, BAKED_UNITS_PER_METRE, flow_map, mask_map, pattern_map, baked_color, baked_alpha, baked_normal, baked_point, baked_occlusion, baked_sunlight, baked_roughness, baked_metallic, baked_translucency, baked_emission);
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
    vec3 baked_normal;
    vec3 baked_point;
    float baked_occlusion;
    float baked_sunlight;
    float baked_roughness;
    float baked_metallic;
    float baked_translucency;
    vec3 baked_emission;
    flowing_water(mesh_position, normalize(mesh_normal) * (gl_FrontFacing ? 1.0 : -1.0), mesh_eye, max(length(dFdx(mesh_position)), length(dFdy(mesh_position))), modelMatrix[0].xyz, modelMatrix[1].xyz, modelMatrix[2].xyz, modelMatrix[3].xyz, time, flow_speed, flow_cycle, flow_tile, water_ripples, water_foam, water_clarity, water_deep, water_shallow, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_BOUNDS_CORNER, BAKED_BOUNDS_EXTENT, BAKED_TOP_SPEED, BAKED_UNITS_PER_METRE, flow_map, mask_map, pattern_map, baked_color, baked_alpha, baked_normal, baked_point, baked_occlusion, baked_sunlight, baked_roughness, baked_metallic, baked_translucency, baked_emission);
    float facing = dot(normalize(normal_to_world * baked_normal), sunDirection);
    float sun = mix(max(facing, 0.0), max(-facing, 0.0), baked_translucency);
    sun *= mix(1.0, baked_occlusion, sunOcclusion) * baked_sunlight;
    fragColor = vec4(baked_color * (sunColor * sun + ambientColor * baked_occlusion) + baked_emission, baked_alpha);
    // The depth is the mesh's own.
}
#endif
#endif
