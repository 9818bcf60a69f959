// Made by Bakehouse. Baking again overwrites this file.
// Near the end are the functions for a material graph, each under a list of its node's pins.
#ifndef Bakehouse_jobs_wind_53e9614c8614
#define Bakehouse_jobs_wind_53e9614c8614

// After another bake's file, each name here starts with Bakehouse_jobs_wind_.
#ifdef BAKEHOUSE_INCLUDED
#define BAKED_AXES_X Bakehouse_jobs_wind_BAKED_AXES_X
#define BAKED_AXES_Y Bakehouse_jobs_wind_BAKED_AXES_Y
#define BAKED_AXES_Z Bakehouse_jobs_wind_BAKED_AXES_Z
#define BAKED_UNITS_PER_METRE Bakehouse_jobs_wind_BAKED_UNITS_PER_METRE
#define BAKED_HEIGHT Bakehouse_jobs_wind_BAKED_HEIGHT
#define BAKED_BLADE_LENGTH Bakehouse_jobs_wind_BAKED_BLADE_LENGTH
#define BAKED_BLADE_GAIT Bakehouse_jobs_wind_BAKED_BLADE_GAIT
#define BAKED_BLADE_GIVE Bakehouse_jobs_wind_BAKED_BLADE_GIVE
#define bakehouse_size Bakehouse_jobs_wind_bakehouse_size
#define bakehouse_texel Bakehouse_jobs_wind_bakehouse_texel
#define bakehouse_sample Bakehouse_jobs_wind_bakehouse_sample
#define bakehouse_sample_grad Bakehouse_jobs_wind_bakehouse_sample_grad
#define to_blender_axes Bakehouse_jobs_wind_to_blender_axes
#define point_in Bakehouse_jobs_wind_point_in
#define vertex_in Bakehouse_jobs_wind_vertex_in
#define character_in Bakehouse_jobs_wind_character_in
#define weather_in Bakehouse_jobs_wind_weather_in
#define in_world Bakehouse_jobs_wind_in_world
#define wave Bakehouse_jobs_wind_wave
#define gust Bakehouse_jobs_wind_gust
#define trampling Bakehouse_jobs_wind_trampling
#define in_plant Bakehouse_jobs_wind_in_plant
#define limb_turn Bakehouse_jobs_wind_limb_turn
#define rotated Bakehouse_jobs_wind_rotated
#define bent Bakehouse_jobs_wind_bent
#define grown Bakehouse_jobs_wind_grown
#define to_mesh_axes Bakehouse_jobs_wind_to_mesh_axes
#define finished Bakehouse_jobs_wind_finished
#define blades_vertex Bakehouse_jobs_wind_blades_vertex
#define foliage_surface Bakehouse_jobs_wind_foliage_surface
#define BakehouseVertex_float Bakehouse_jobs_wind_BakehouseVertex_float
#define BakehouseSurface_float Bakehouse_jobs_wind_BakehouseSurface_float
#define unplaced Bakehouse_jobs_wind_unplaced
#define placed_normal Bakehouse_jobs_wind_placed_normal
#define srgb_decoded Bakehouse_jobs_wind_srgb_decoded
#define shadow_tint Bakehouse_jobs_wind_shadow_tint
#endif

static const float3 BAKED_AXES_X = float3(-1.0, 0.0, 0.0);
static const float3 BAKED_AXES_Y = float3(0.0, 0.0, -1.0);
static const float3 BAKED_AXES_Z = float3(0.0, 1.0, 0.0);
static const float BAKED_UNITS_PER_METRE = 1.0;
static const float BAKED_HEIGHT = 0.4;
static const float BAKED_BLADE_LENGTH = 0.41773197;
static const float BAKED_BLADE_GAIT = 1.0;
static const float BAKED_BLADE_GIVE = 2.2;

float2 bakehouse_size(Texture2D map) {
    uint width, height;
    map.GetDimensions(width, height);
    return float2(width, height);
}

float4 bakehouse_texel(Texture2D map, float2 at) {
    float2 last = bakehouse_size(map) - 1.0;
    return map.Load(int3(clamp(float2(at.x, last.y - at.y), 0.0, last), 0));
}

float4 bakehouse_sample(Texture2D map, SamplerState map_sampler, float2 uv, float level) {
    return map.SampleLevel(map_sampler, float2(uv.x, 1.0 - uv.y), level);
}

float4 bakehouse_sample_grad(Texture2D map, SamplerState map_sampler, float2 uv, float2 uv_dx, float2 uv_dy) {
    return map.SampleGrad(map_sampler, float2(uv.x, 1.0 - uv.y), uv_dx, uv_dy);
}

// From the mesh's axes to Z up.
float3 to_blender_axes(float3 the_vector, float3 axes_x, float3 axes_y, float3 axes_z) {
    float3 v1 = float3(dot(the_vector, axes_x), dot(the_vector, axes_y), dot(the_vector, axes_z));
    return v1;
}

float3 point_in(float3 the_point, float3 space_axes_x, float3 space_axes_y, float3 space_axes_z, float space_units_per_metre) {
    float3 result1 = to_blender_axes(the_point, space_axes_x, space_axes_y, space_axes_z);
    return result1 / space_units_per_metre;
}

void vertex_in(float3 vertex_position, float3 vertex_normal, float3 vertex_tangent, float3 space_axes_x, float3 space_axes_y, float3 space_axes_z, float space_units_per_metre, out float3 out_position, out float3 out_normal, out float3 out_tangent) {
    float3 result1 = point_in(vertex_position, space_axes_x, space_axes_y, space_axes_z, space_units_per_metre);
    float3 result2 = to_blender_axes(vertex_normal, space_axes_x, space_axes_y, space_axes_z);
    float3 result3 = to_blender_axes(vertex_tangent, space_axes_x, space_axes_y, space_axes_z);
    out_position = result1;
    out_normal = result2;
    out_tangent = result3;
}

float4 character_in(float4 character, float3 space_axes_x, float3 space_axes_y, float3 space_axes_z, float space_units_per_metre) {
    float3 result1 = point_in(character.xyz, space_axes_x, space_axes_y, space_axes_z, space_units_per_metre);
    float4 v2 = float4(result1.x, result1.y, result1.z, character.w / space_units_per_metre);
    return v2;
}

void weather_in(float3 placement_x, float3 placement_y, float3 placement_z, float3 placement_origin, float time, float3 wind, float gustiness, float4 characters_a, float4 characters_b, float4 characters_c, float4 characters_d, float4 characters_e, float4 characters_f, float3 space_axes_x, float3 space_axes_y, float3 space_axes_z, float space_units_per_metre, out float3 out_placement_x, out float3 out_placement_y, out float3 out_placement_z, out float3 out_placement_origin, out float3 out_wind, out float out_gustiness, out float out_cycle, out float4 out_characters_a, out float4 out_characters_b, out float4 out_characters_c, out float4 out_characters_d, out float4 out_characters_e, out float4 out_characters_f) {
    float3 v1 = placement_x * space_axes_x.x + placement_y * space_axes_x.y + placement_z * space_axes_x.z;
    float3 result2 = to_blender_axes(v1, space_axes_x, space_axes_y, space_axes_z);
    float3 v3 = placement_x * space_axes_y.x + placement_y * space_axes_y.y + placement_z * space_axes_y.z;
    float3 result4 = to_blender_axes(v3, space_axes_x, space_axes_y, space_axes_z);
    float3 v5 = placement_x * space_axes_z.x + placement_y * space_axes_z.y + placement_z * space_axes_z.z;
    float3 result6 = to_blender_axes(v5, space_axes_x, space_axes_y, space_axes_z);
    float3 result7 = point_in(placement_origin, space_axes_x, space_axes_y, space_axes_z, space_units_per_metre);
    float3 result8 = to_blender_axes(wind, space_axes_x, space_axes_y, space_axes_z);
    float v9 = time / 60.0;
    float4 result10 = character_in(characters_a, space_axes_x, space_axes_y, space_axes_z, space_units_per_metre);
    float4 result11 = character_in(characters_b, space_axes_x, space_axes_y, space_axes_z, space_units_per_metre);
    float4 result12 = character_in(characters_c, space_axes_x, space_axes_y, space_axes_z, space_units_per_metre);
    float4 result13 = character_in(characters_d, space_axes_x, space_axes_y, space_axes_z, space_units_per_metre);
    float4 result14 = character_in(characters_e, space_axes_x, space_axes_y, space_axes_z, space_units_per_metre);
    float4 result15 = character_in(characters_f, space_axes_x, space_axes_y, space_axes_z, space_units_per_metre);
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

float3 in_world(float3 the_point, float3 placement_x, float3 placement_y, float3 placement_z, float3 placement_origin) {
    float3 v1 = placement_origin + placement_x * the_point.x + placement_y * the_point.y;
    return v1 + placement_z * the_point.z;
}

// A whole number of swings a minute.
float wave(float cycles, float cycle, float phase) {
    float v1 = floor(cycles) * cycle + phase;
    return sin((v1 - floor(v1)) * 6.2831855);
}

// From 0 to 1. Three swells of unlike lengths travel down the wind, and their sum eases in and out.
float gust(float3 the_point, float3 wind, float gustiness, float cycle) {
    float3 v1 = wind / max(sqrt(dot(wind, wind)), 0.000000000001);
    float v2 = dot(the_point, v1) / (-300.0);
    float v3 = sin((the_point.x * v1.y - the_point.y * v1.x) * 0.21) * 0.13;
    float result4 = wave(7.0, cycle, v2 * 7.0 + v3 * 1.0);
    float result5 = wave(11.0, cycle, v2 * 11.0 + v3 * (-1.7));
    float result6 = wave(24.0, cycle, v2 * 24.0 + v3 * 2.3);
    float v7 = (result4 * 0.5 + result5 * 0.32 + result6 * 0.18 - (-0.9)) / 1.7;
    float v8 = min(max(v7, 0.0), 1.0);
    return lerp(0.6, v8 * v8 * (3.0 - 2.0 * v8), gustiness);
}

// Away from a character, and of length 1 under its feet.
float3 trampling(float3 the_point, float4 character) {
    float3 v1 = the_point - character.xyz;
    float3 v2 = float3(v1.x, v1.y, 0.0);
    float v3 = max(character.w, 0.000001);
    float3 v4 = float3(v1.x, v1.y, v1.z - min(max(v1.z, (-0.5) * v3), 2.0 * v3));
    float v5 = min(max((sqrt(dot(v4, v4)) / v3 - 0.5) / 1.1, 0.0), 1.0);
    float3 v6 = v2 / max(sqrt(dot(v2, v2)), 0.000000000001) * (1.0 - v5 * v5 * (3.0 - 2.0 * v5));
    return v6 * float(0.0 < character.w);
}

// A direction of the world as the plant feels it, whatever its scale.
float3 in_plant(float3 force, float3 placement_x, float3 placement_y, float3 placement_z, float3 placement_origin) {
    float3 v1 = placement_x / max(sqrt(dot(placement_x, placement_x)), 0.000000000001);
    float3 v2 = placement_y / max(sqrt(dot(placement_y, placement_y)), 0.000000000001);
    float3 v3 = placement_z / max(sqrt(dot(placement_z, placement_z)), 0.000000000001);
    return float3(dot(force, v1), dot(force, v2), dot(force, v3));
}

// The limb's rotation at its tip, as an axis times an angle. Shorter limbs swing farther and faster.
float3 limb_turn(float3 limb_pivot, float3 limb_axis, float limb_length, float limb_gait, float limb_strength, float limb_is_root, float3 weather_placement_x, float3 weather_placement_y, float3 weather_placement_z, float3 weather_placement_origin, float3 weather_wind, float weather_gustiness, float weather_cycle, float4 weather_characters_a, float4 weather_characters_b, float4 weather_characters_c, float4 weather_characters_d, float4 weather_characters_e, float4 weather_characters_f) {
    float3 result1 = in_world(limb_pivot, weather_placement_x, weather_placement_y, weather_placement_z, weather_placement_origin);
    float result2 = gust(result1, weather_wind, weather_gustiness, weather_cycle);
    float3 v3 = weather_wind * result2;
    float v4 = sqrt(min(max(limb_length, 0.16), 16.0));
    float v5 = float(0.5 < limb_gait);
    float v6 = min(max(0.2 + 0.25 / v4, 0.0), 1.0) * (1.0 - 0.35 * v5);
    float v7 = dot(limb_pivot, float3(1.71, 2.33, 1.37)) + dot(weather_placement_origin, float3(0.37, 0.23, 0.11));
    float result8 = wave(70.2 / v4, weather_cycle, v7 * 1.62);
    float result9 = wave(51.0 / v4, weather_cycle, v7);
    float3 v10 = float3(-v3.y, v3.x, sqrt(dot(v3, v3))) * (0.6 * result8) + v3 * result9;
    float3 result11 = trampling(result1, weather_characters_a);
    float3 result12 = trampling(result1, weather_characters_b);
    float3 result13 = trampling(result1, weather_characters_c);
    float3 result14 = trampling(result1, weather_characters_d);
    float3 result15 = trampling(result1, weather_characters_e);
    float3 result16 = trampling(result1, weather_characters_f);
    float3 v17 = result11 + result12 + result13 + result14 + result15 + result16;
    float v18 = min(max((limb_length - 1.5) / 1.5, 0.0), 1.0);
    float v19 = (1.0 - v18 * v18 * (3.0 - 2.0 * v18)) / max(sqrt(dot(v17, v17)), 1.0);
    float v20 = (limb_is_root > 0.5 ? 1.0 : 0.3) * (0.4 + 0.6 * min(max(limb_axis.z, 0.0), 1.0));
    float3 v21 = v17 * v19 * v20;
    float v22 = sqrt(dot(v21, v21));
    float3 v23 = (v3 * (1.0 - 0.6 * v6) + v10 * v6) * (limb_strength * (1.0 - v22) * 0.42 / v4);
    float3 v24 = v23 / sqrt(1.0 + dot(v23, v23) * 0.5);
    float3 result25 = in_plant(v24 + (v21 - float3(0.0, 0.0, 0.4) * v22) * 2.2, weather_placement_x, weather_placement_y, weather_placement_z, weather_placement_origin);
    float3 v26 = limb_axis * (sqrt(dot(v24, v24)) * result8 * v6 * (1.0 - v5));
    float3 v27 = (cross(limb_axis, result25) + v26) * (0.5 + 0.5 * v5) * float(0.0 < limb_strength);
    return v27;
}

// Written as a change, so that no angle changes no bit.
float3 rotated(float3 the_vector, float3 axis, float sine, float cosine) {
    float3 v1 = cross(axis, the_vector);
    return the_vector + v1 * sine + cross(axis, v1) * (1.0 - cosine);
}

// Bend `spine`, which starts at the pivot, into an arc of the same length. The rest turns with the arc's end.
void bent(float3 vertex_position, float3 vertex_normal, float3 vertex_tangent, float3 pivot, float3 spine, float3 turn, float gait, out float3 out_position, out float3 out_normal, out float3 out_tangent) {
    float3 v1 = turn / max(sqrt(dot(turn, turn)), 0.000000000001);
    float v2 = sqrt(dot(turn, turn));
    float v3 = v2 * 0.5;
    float3 result4 = rotated(spine, v1, sin(v3), cos(v3));
    float3 v5 = result4 * (1.0 - v3 * v3 * (0.16666667 - v3 * v3 / 120.0)) - spine;
    float3 v6 = vertex_position - pivot - spine;
    float v7 = sin(v2);
    float v8 = cos(v2);
    float3 result9 = rotated(v6, v1, v7, v8);
    float3 result10 = rotated(vertex_normal, v1, v7, v8);
    float3 result11 = rotated(vertex_tangent, v1, v7, v8);
    out_position = vertex_position + v5 + (result9 - v6) * float(gait < 1.5);
    out_normal = result10;
    out_tangent = result11;
}

// A blade of which only the root and the sway are known curves up from the ground, at a pace of its own.
void grown(float3 vertex_position, float3 vertex_normal, float3 vertex_tangent, float3 root, float sway, float random, float blade_length, float blade_gait, float blade_give, float strength, float3 weather_placement_x, float3 weather_placement_y, float3 weather_placement_z, float3 weather_placement_origin, float3 weather_wind, float weather_gustiness, float weather_cycle, float4 weather_characters_a, float4 weather_characters_b, float4 weather_characters_c, float4 weather_characters_d, float4 weather_characters_e, float4 weather_characters_f, out float3 out_position, out float3 out_normal, out float3 out_tangent) {
    float3 v1 = float3(0.0, 0.0, 1.0);
    float3 v2 = vertex_position - root;
    float3 v3 = (float(1.5 < blade_gait) > 0.5 ? v1 * max(v2.z, 0.0) : v2 * blade_gait);
    float3 result4 = limb_turn(root, v1, blade_length * (0.7 + 0.6 * random), blade_gait, strength * blade_give, 1.0, weather_placement_x, weather_placement_y, weather_placement_z, weather_placement_origin, weather_wind, weather_gustiness, weather_cycle, weather_characters_a, weather_characters_b, weather_characters_c, weather_characters_d, weather_characters_e, weather_characters_f);
    float v5 = (float(0.5 < blade_gait) > 0.5 ? sway : float(0.00048828125 < sway));
    float3 v6 = result4 * (v5 / sqrt(max(sqrt(dot(v2, v2)) / blade_length, 1.3) - 0.3));
    float3 position7;
    float3 normal8;
    float3 tangent9;
    bent(vertex_position, vertex_normal, vertex_tangent, root, v3, v6, blade_gait, position7, normal8, tangent9);
    out_position = position7;
    out_normal = normal8;
    out_tangent = tangent9;
}

// From Z up to the mesh's axes.
float3 to_mesh_axes(float3 the_vector, float3 axes_x, float3 axes_y, float3 axes_z) {
    float3 v1 = axes_x * the_vector.x + axes_y * the_vector.y + axes_z * the_vector.z;
    return v1;
}

// Back in the mesh's axes and unit. A far plant is lowered into the ground, to be gone before it is culled.
void finished(float3 vertex_position, float3 vertex_normal, float3 vertex_tangent, float3 root, float3 weather_placement_x, float3 weather_placement_y, float3 weather_placement_z, float3 weather_placement_origin, float3 weather_wind, float weather_gustiness, float weather_cycle, float4 weather_characters_a, float4 weather_characters_b, float4 weather_characters_c, float4 weather_characters_d, float4 weather_characters_e, float4 weather_characters_f, float3 viewer, float2 sink, float height, float3 space_axes_x, float3 space_axes_y, float3 space_axes_z, float space_units_per_metre, out float3 out_position, out float3 out_normal, out float3 out_tangent) {
    float3 result1 = to_mesh_axes(vertex_position, space_axes_x, space_axes_y, space_axes_z);
    float3 result2 = in_world(root, weather_placement_x, weather_placement_y, weather_placement_z, weather_placement_origin);
    float3 result3 = point_in(viewer, space_axes_x, space_axes_y, space_axes_z, space_units_per_metre);
    float3 v4 = result2 - result3;
    float v5 = (sqrt(dot(v4, v4)) * space_units_per_metre - sink.x) / (max(sink.y, sink.x + 0.01) - sink.x);
    float v6 = min(max(v5, 0.0), 1.0);
    float3 v7 = space_axes_z * (v6 * v6 * (3.0 - 2.0 * v6) * float(0.0 < sink.y) * height);
    float3 result8 = to_mesh_axes(vertex_normal, space_axes_x, space_axes_y, space_axes_z);
    float3 result9 = to_mesh_axes(vertex_tangent, space_axes_x, space_axes_y, space_axes_z);
    out_position = result1 * space_units_per_metre - v7;
    out_normal = result8;
    out_tangent = result9;
}

// Wind, trampling and sinking, from pivots in UVs, where nothing has a parent.
void blades_vertex(float3 position, float3 normal, float3 tangent, float3 pivot, float sway, float random, float3 placement_x, float3 placement_y, float3 placement_z, float3 placement_origin, float time, float3 viewer, float3 wind, float gustiness, float4 level_strength, float4 character_a, float4 character_b, float4 character_c, float4 character_d, float4 character_e, float4 character_f, float2 sink, float3 axes_x, float3 axes_y, float3 axes_z, float units_per_metre, float height, float blade_length, float blade_gait, float blade_give, out float3 out_position, out float3 out_normal, out float3 out_tangent) {
    float3 position1;
    float3 normal2;
    float3 tangent3;
    vertex_in(position, normal, tangent, axes_x, axes_y, axes_z, units_per_metre, position1, normal2, tangent3);
    float3 result4 = point_in(pivot, axes_x, axes_y, axes_z, units_per_metre);
    float3 placement_x5;
    float3 placement_y6;
    float3 placement_z7;
    float3 placement_origin8;
    float3 wind9;
    float gustiness10;
    float cycle11;
    float4 characters_a12;
    float4 characters_b13;
    float4 characters_c14;
    float4 characters_d15;
    float4 characters_e16;
    float4 characters_f17;
    weather_in(placement_x, placement_y, placement_z, placement_origin, time, wind, gustiness, character_a, character_b, character_c, character_d, character_e, character_f, axes_x, axes_y, axes_z, units_per_metre, placement_x5, placement_y6, placement_z7, placement_origin8, wind9, gustiness10, cycle11, characters_a12, characters_b13, characters_c14, characters_d15, characters_e16, characters_f17);
    float3 position18;
    float3 normal19;
    float3 tangent20;
    grown(position1, normal2, tangent3, result4, sway, random, blade_length, blade_gait, blade_give, level_strength.x, placement_x5, placement_y6, placement_z7, placement_origin8, wind9, gustiness10, cycle11, characters_a12, characters_b13, characters_c14, characters_d15, characters_e16, characters_f17, position18, normal19, tangent20);
    float3 position21;
    float3 normal22;
    float3 tangent23;
    finished(position18, normal19, tangent20, result4, placement_x5, placement_y6, placement_z7, placement_origin8, wind9, gustiness10, cycle11, characters_a12, characters_b13, characters_c14, characters_d15, characters_e16, characters_f17, viewer, sink, height, axes_x, axes_y, axes_z, units_per_metre, position21, normal22, tangent23);
    out_position = position21;
    out_normal = normal22;
    out_tangent = tangent23;
}

// A plain cut-out surface, for trying the wind out. Give each of the mesh's materials its own map.
void foliage_surface(float3 position, float3 normal, float2 uv, float2 uv_dx, float2 uv_dy, float3 vertex_color, float3 tint, float vertex_tint, float roughness, float translucency, Texture2D color_map, SamplerState color_map_sampler, out float3 out_color, out float out_alpha, out float3 out_normal, out float3 out_point, out float out_occlusion, out float out_sunlight, out float out_roughness, out float out_metallic, out float out_translucency, out float3 out_emission) {
    float4 v1 = bakehouse_sample_grad(color_map, color_map_sampler, uv, uv_dx, uv_dy);
    float3 v2 = v1.xyz * tint * lerp(float3(1.0, 1.0, 1.0), vertex_color, vertex_tint);
    out_color = v2;
    out_alpha = v1.w;
    out_normal = normal;
    out_point = position;
    out_occlusion = 1.0;
    out_sunlight = 1.0;
    out_roughness = roughness;
    out_metallic = 0.0;
    out_translucency = translucency;
    out_emission = float3(0.0, 0.0, 0.0);
}

void BakehouseVertex_float(float3 position, float3 normal, float3 tangent, float3 placement_x, float3 placement_y, float3 placement_z, float3 placement_origin, float time, float3 viewer, float3 wind, float gustiness, float4 level_strength, float4 character_a, float4 character_b, float4 character_c, float4 character_d, float4 character_e, float4 character_f, float2 sink, float2 uv2, float2 uv3, float2 uv4, out float3 out_position, out float3 out_normal, out float3 out_tangent) {
    float3 baked_position;
    float3 baked_normal;
    float3 baked_tangent;
    blades_vertex(position, normal, tangent, float3(uv2.x, uv2.y, uv3.x), float(uv3.y), float(uv4.x), placement_x, placement_y, placement_z, placement_origin, time, viewer, wind, gustiness, level_strength, character_a, character_b, character_c, character_d, character_e, character_f, sink, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_UNITS_PER_METRE, BAKED_HEIGHT, BAKED_BLADE_LENGTH, BAKED_BLADE_GAIT, BAKED_BLADE_GIVE, baked_position, baked_normal, baked_tangent);
    out_position = baked_position;
    out_normal = baked_normal;
    out_tangent = baked_tangent;
}

void BakehouseSurface_float(float3 position, float3 normal, float2 uv, float2 uv_dx, float2 uv_dy, float3 vertex_color, float3 tint, float vertex_tint, float roughness, float translucency, Texture2D color_map, SamplerState color_map_sampler, out float3 out_color, out float out_alpha, out float3 out_normal, out float3 out_point, out float out_occlusion, out float out_sunlight, out float out_roughness, out float out_metallic, out float out_translucency, out float3 out_emission) {
    float3 baked_color;
    float baked_alpha;
    float3 baked_normal;
    float3 baked_point;
    float baked_occlusion;
    float baked_sunlight;
    float baked_roughness;
    float baked_metallic;
    float baked_translucency;
    float3 baked_emission;
    foliage_surface(position, normal, float2(uv.x, 1.0 - uv.y), uv_dx * float2(1.0, -1.0), uv_dy * float2(1.0, -1.0), vertex_color, tint, vertex_tint, roughness, translucency, color_map, color_map_sampler, baked_color, baked_alpha, baked_normal, baked_point, baked_occlusion, baked_sunlight, baked_roughness, baked_metallic, baked_translucency, baked_emission);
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

// A vector of the world, in a mesh whose axes lie along x, y and z there.
float3 unplaced(float3 direction, float3 x, float3 y, float3 z) {
    float3 v1 = cross(y, z);
    float3 v2 = float3(dot(direction, v1), dot(direction, cross(z, x)), dot(direction, cross(x, y)));
    return v2 / dot(x, v1);
}

// A mesh's normal in the world. It holds for any scale, mirrored too.
float3 placed_normal(float3 normal, float3 x, float3 y, float3 z) {
    float3 v1 = cross(y, z);
    float3 v2 = v1 * normal.x + cross(z, x) * normal.y + cross(x, y) * normal.z;
    float3 v3 = v2 / dot(x, v1);
    return v3 / max(sqrt(dot(v3, v3)), 0.000000000001);
}

float3 srgb_decoded(float3 color) {
    float v1 = (float(color.x < 0.04045) > 0.5 ? color.x / 12.92 : exp2(log2((max(color.x, 0.0) + 0.055) / 1.055) * 2.4));
    float v2 = (float(color.y < 0.04045) > 0.5 ? color.y / 12.92 : exp2(log2((max(color.y, 0.0) + 0.055) / 1.055) * 2.4));
    float v3 = (float(color.z < 0.04045) > 0.5 ? color.z / 12.92 : exp2(log2((max(color.z, 0.0) + 0.055) / 1.055) * 2.4));
    return float3(v1, v2, v3);
}

// The factor on the colour that takes the main light's share away. What faces away from it loses nothing.
float shadow_tint(float sunlight, float3 normal, float3 to_light) {
    float v1 = min(max(dot(normal, to_light), 0.0), 1.0) * 2.3333333;
    return (1.0 + v1 * sunlight) / (1.0 + v1);
}

#ifdef UNITY_GRAPHFUNCTIONS_INCLUDED
#undef BAKEHOUSE_SHADOW_PASS
#if defined(SHADERPASS_SHADOWCASTER) && SHADERPASS == SHADERPASS_SHADOWCASTER
#define BAKEHOUSE_SHADOW_PASS 1.0
#elif defined(SHADERPASS_SHADOWS) && SHADERPASS == SHADERPASS_SHADOWS
#define BAKEHOUSE_SHADOW_PASS 1.0
#else
#define BAKEHOUSE_SHADOW_PASS 0.0
#endif

// Custom Function node. Name: Bakehouse_jobs_wind_Vertex
// Inputs, in this order:
//   position           Vector 3   Position, in Object space
//   normal             Vector 3   Normal Vector, in Object space
//   tangent            Vector 3   Tangent Vector, in Object space
//   uv2                Vector 2   UV, channel UV2
//   uv3                Vector 2   UV, channel UV3
//   uv4                Vector 2   UV, channel UV4
//   time               Float      Time
//   wind               Vector 3   Where the wind blows, in the world. A length of 1 is a strong wind. Start with float3(0.5, 0.0, 0.0).
//   gustiness          Float      From 0 for a steady wind to 1 for lulls between the gusts. Start with 0.7.
//   level_strength     Vector 4   Scales the motion of trunks, branches, twigs and leaves. Start with float4(1.0, 1.0, 1.0, 1.0).
//   character_a        Vector 4   A character's feet in the world, and its radius, or 0. Start with float4(0.0, 0.0, 0.0, 0.0).
//   character_b        Vector 4   A character's feet in the world, and its radius, or 0. Start with float4(0.0, 0.0, 0.0, 0.0).
//   character_c        Vector 4   A character's feet in the world, and its radius, or 0. Start with float4(0.0, 0.0, 0.0, 0.0).
//   character_d        Vector 4   A character's feet in the world, and its radius, or 0. Start with float4(0.0, 0.0, 0.0, 0.0).
//   character_e        Vector 4   A character's feet in the world, and its radius, or 0. Start with float4(0.0, 0.0, 0.0, 0.0).
//   character_f        Vector 4   A character's feet in the world, and its radius, or 0. Start with float4(0.0, 0.0, 0.0, 0.0).
//   sink               Vector 2   Between these distances from the viewer, the plant sinks into the ground. Start with float2(0.0, 0.0).
// Outputs, in this order:
//   Position           Vector 3   The Vertex block Position
//   Normal             Vector 3   The Vertex block Normal
//   Tangent            Vector 3   The Vertex block Tangent
void Bakehouse_jobs_wind_Vertex_float(float3 position, float3 normal, float3 tangent, float2 uv2, float2 uv3, float2 uv4, float time, float3 wind, float gustiness, float4 level_strength, float4 character_a, float4 character_b, float4 character_c, float4 character_d, float4 character_e, float4 character_f, float2 sink, out float3 Position, out float3 Normal, out float3 Tangent) {
    float3 axis_x = transpose(UNITY_MATRIX_M)[0].xyz;
    float3 axis_y = transpose(UNITY_MATRIX_M)[1].xyz;
    float3 axis_z = transpose(UNITY_MATRIX_M)[2].xyz;
    float3 baked_position;
    float3 baked_normal;
    float3 baked_tangent;
    blades_vertex(position, normal, normalize(tangent), float3(uv2.x, uv2.y, uv3.x), float(uv3.y), float(uv4.x), axis_x, axis_y, axis_z, SHADERGRAPH_OBJECT_POSITION, time, _WorldSpaceCameraPos, wind, gustiness, level_strength, character_a, character_b, character_c, character_d, character_e, character_f, sink, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_UNITS_PER_METRE, BAKED_HEIGHT, BAKED_BLADE_LENGTH, BAKED_BLADE_GAIT, BAKED_BLADE_GIVE, baked_position, baked_normal, baked_tangent);
    Position = baked_position;
    Normal = baked_normal;
    Tangent = baked_tangent;
}

// Custom Function node. Name: Bakehouse_jobs_wind_Surface
// Inputs, in this order:
//   position           Vector 3   Position, in Object space
//   normal             Vector 3   Normal Vector, in Object space
//   is_front           Boolean    Is Front Face
//   vertex_color       Vector 3   Vertex Color
//   uv                 Vector 2   UV, channel UV0
//   tint               Vector 3   Multiplies the colour map. Start with float3(1.0, 1.0, 1.0).
//   vertex_tint        Float      1 to multiply by the vertex colour too. Start with 0.0.
//   roughness          Float      Of the surface. Start with 0.8.
//   translucency       Float      How much light comes through from behind. Start with 0.0.
//   color_map          Texture 2D Your own color map
// Outputs, in this order:
//   BaseColor          Vector 3   Base Color
//   Alpha              Float      Alpha, with an Alpha Clip Threshold of 0.5
//   Normal             Vector 3   Normal (Object Space)
//   Smoothness         Float      Smoothness
//   Metallic           Float      Metallic
//   Occlusion          Float      Ambient Occlusion
//   Emission           Vector 3   Emission
void Bakehouse_jobs_wind_Surface_float(float3 position, float3 normal, bool is_front, float3 vertex_color, float2 uv, float3 tint, float vertex_tint, float roughness, float translucency, UnityTexture2D color_map, out float3 BaseColor, out float Alpha, out float3 Normal, out float Smoothness, out float Metallic, out float Occlusion, out float3 Emission) {
    float3 baked_color;
    float baked_alpha;
    float3 baked_normal;
    float3 baked_point;
    float baked_occlusion;
    float baked_sunlight;
    float baked_roughness;
    float baked_metallic;
    float baked_translucency;
    float3 baked_emission;
    foliage_surface(position, normalize(normal) * (is_front ? 1.0 : -1.0), float2(uv.x, 1.0 - uv.y), ddx(uv) * float2(1.0, -1.0), ddy(uv) * float2(1.0, -1.0), srgb_decoded(vertex_color), tint, vertex_tint, roughness, translucency, color_map.tex, color_map.samplerstate, baked_color, baked_alpha, baked_normal, baked_point, baked_occlusion, baked_sunlight, baked_roughness, baked_metallic, baked_translucency, baked_emission);
    BaseColor = baked_color * lerp(1.0, baked_occlusion, 0.7);
    Alpha = baked_alpha;
    Normal = baked_normal;
    Smoothness = 1.0 - baked_roughness;
    Metallic = baked_metallic;
    Occlusion = baked_occlusion / lerp(1.0, baked_occlusion, 0.7);
    Emission = baked_emission;
}
#endif

#undef BAKED_AXES_X
#undef BAKED_AXES_Y
#undef BAKED_AXES_Z
#undef BAKED_UNITS_PER_METRE
#undef BAKED_HEIGHT
#undef BAKED_BLADE_LENGTH
#undef BAKED_BLADE_GAIT
#undef BAKED_BLADE_GIVE
#undef bakehouse_size
#undef bakehouse_texel
#undef bakehouse_sample
#undef bakehouse_sample_grad
#undef to_blender_axes
#undef point_in
#undef vertex_in
#undef character_in
#undef weather_in
#undef in_world
#undef wave
#undef gust
#undef trampling
#undef in_plant
#undef limb_turn
#undef rotated
#undef bent
#undef grown
#undef to_mesh_axes
#undef finished
#undef blades_vertex
#undef foliage_surface
#undef BakehouseVertex_float
#undef BakehouseSurface_float
#undef unplaced
#undef placed_normal
#undef srgb_decoded
#undef shadow_tint
#ifndef BAKEHOUSE_INCLUDED
#define BAKEHOUSE_INCLUDED
#endif
#endif
