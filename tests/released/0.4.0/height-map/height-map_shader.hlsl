// Made by Bakehouse. Baking again overwrites this file.
// Near the end are the functions for a material graph, each under a list of its node's pins.
#ifndef Bakehouse_height_map_c6ff_bb1d57038942
#define Bakehouse_height_map_c6ff_bb1d57038942

// After another bake's file, each name here starts with Bakehouse_height_map_c6ff_.
#ifdef BAKEHOUSE_INCLUDED
#define BAKED_GREEN_UP Bakehouse_height_map_c6ff_BAKED_GREEN_UP
#define BAKED_AXES_X Bakehouse_height_map_c6ff_BAKED_AXES_X
#define BAKED_AXES_Y Bakehouse_height_map_c6ff_BAKED_AXES_Y
#define BAKED_AXES_Z Bakehouse_height_map_c6ff_BAKED_AXES_Z
#define BAKED_UNITS_PER_METRE Bakehouse_height_map_c6ff_BAKED_UNITS_PER_METRE
#define BAKED_BOUNDS_CORNER Bakehouse_height_map_c6ff_BAKED_BOUNDS_CORNER
#define BAKED_BOUNDS_EXTENT Bakehouse_height_map_c6ff_BAKED_BOUNDS_EXTENT
#define BAKED_HEIGHT_RANGE Bakehouse_height_map_c6ff_BAKED_HEIGHT_RANGE
#define bakehouse_size Bakehouse_height_map_c6ff_bakehouse_size
#define bakehouse_texel Bakehouse_height_map_c6ff_bakehouse_texel
#define bakehouse_sample Bakehouse_height_map_c6ff_bakehouse_sample
#define bakehouse_sample_grad Bakehouse_height_map_c6ff_bakehouse_sample_grad
#define in_world Bakehouse_height_map_c6ff_in_world
#define placed_normal Bakehouse_height_map_c6ff_placed_normal
#define unpacked_normal Bakehouse_height_map_c6ff_unpacked_normal
#define to_blender_axes Bakehouse_height_map_c6ff_to_blender_axes
#define plan_uv Bakehouse_height_map_c6ff_plan_uv
#define ground_height Bakehouse_height_map_c6ff_ground_height
#define to_mesh_axes Bakehouse_height_map_c6ff_to_mesh_axes
#define ground_foot Bakehouse_height_map_c6ff_ground_foot
#define grounded Bakehouse_height_map_c6ff_grounded
#define grounded_rock Bakehouse_height_map_c6ff_grounded_rock
#define ground_slope Bakehouse_height_map_c6ff_ground_slope
#define ground_blend Bakehouse_height_map_c6ff_ground_blend
#define BakehouseSurface_float Bakehouse_height_map_c6ff_BakehouseSurface_float
#define BakehouseGroundHeight_float Bakehouse_height_map_c6ff_BakehouseGroundHeight_float
#define BakehouseGroundNormal_float Bakehouse_height_map_c6ff_BakehouseGroundNormal_float
#define BakehouseGroundBlend_float Bakehouse_height_map_c6ff_BakehouseGroundBlend_float
#define unplaced Bakehouse_height_map_c6ff_unplaced
#define srgb_decoded Bakehouse_height_map_c6ff_srgb_decoded
#define shadow_tint Bakehouse_height_map_c6ff_shadow_tint
#endif

static const float BAKED_GREEN_UP = 1.0;
static const float3 BAKED_AXES_X = float3(-1.0, 0.0, 0.0);
static const float3 BAKED_AXES_Y = float3(0.0, 0.0, -1.0);
static const float3 BAKED_AXES_Z = float3(0.0, 1.0, 0.0);
static const float BAKED_UNITS_PER_METRE = 1.0;
static const float3 BAKED_BOUNDS_CORNER = float3(-97.0, 0.5850121, 1.0);
static const float2 BAKED_BOUNDS_EXTENT = float2(8.0, 4.0);
static const float BAKED_HEIGHT_RANGE = 2.789094;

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

float3 in_world(float3 the_point, float3 placement_x, float3 placement_y, float3 placement_z, float3 placement_origin) {
    float3 v1 = placement_origin + placement_x * the_point.x + placement_y * the_point.y;
    return v1 + placement_z * the_point.z;
}

// A mesh's normal in the world. It holds for any scale, mirrored too.
float3 placed_normal(float3 normal, float3 x, float3 y, float3 z) {
    float3 v1 = cross(y, z);
    float3 v2 = v1 * normal.x + cross(z, x) * normal.y + cross(x, y) * normal.z;
    float3 v3 = v2 / dot(x, v1);
    return v3 / max(sqrt(dot(v3, v3)), 0.000000000001);
}

// Unity keeps a normal map's X in red or in alpha, by its format, and 1 in the other.
float3 unpacked_normal(float4 texel, float green_up) {
    float4 v1 = float4(texel.x * texel.w, texel.y, 0.0, 1.0);
    float v2 = v1.x * 2.0 - 1.0;
    float v3 = (v1.y * 2.0 - 1.0) * green_up;
    return float3(v2, v3, sqrt(max(1.0 - v2 * v2 - v3 * v3, 0.0)));
}

// From the mesh's axes to Z up.
float3 to_blender_axes(float3 the_vector, float3 axes_x, float3 axes_y, float3 axes_z) {
    float3 v1 = float3(dot(the_vector, axes_x), dot(the_vector, axes_y), dot(the_vector, axes_z));
    return v1;
}

// Where the map is over a point, or under it.
float2 plan_uv(float3 the_point, float3 axes_x, float3 axes_y, float3 axes_z, float3 bounds_corner, float2 bounds_extent) {
    float3 result1 = to_blender_axes(the_point - bounds_corner, axes_x, axes_y, axes_z);
    float2 v2 = float2(result1.x / bounds_extent.x, 1.0 - result1.y / bounds_extent.y);
    return v2;
}

// The ground's place along the world's up axis, under a point of the world or over it.
float ground_height(float3 the_point, float3 axes_x, float3 axes_y, float3 axes_z, float3 bounds_corner, float2 bounds_extent, float height_range, Texture2D height_map, SamplerState height_map_sampler) {
    float2 result1 = plan_uv(the_point, axes_x, axes_y, axes_z, bounds_corner, bounds_extent);
    float4 v2 = bakehouse_sample(height_map, height_map_sampler, result1, 0.0);
    return dot(bounds_corner, axes_z) + v2.x * height_range;
}

// From Z up to the mesh's axes.
float3 to_mesh_axes(float3 the_vector, float3 axes_x, float3 axes_y, float3 axes_z) {
    float3 v1 = axes_x * the_vector.x + axes_y * the_vector.y + axes_z * the_vector.z;
    return v1;
}

// For a point of the world, and the unit normal there.
void ground_foot(float3 the_point, float3 facing, float blend_height, float blend_ragged, float blend_grain, float blend_settle, float3 axes_x, float3 axes_y, float3 axes_z, float units_per_metre, float3 bounds_corner, float2 bounds_extent, float height_range, Texture2D height_map, SamplerState height_map_sampler, Texture2D slope_map, SamplerState slope_map_sampler, Texture2D grain_map, SamplerState grain_map_sampler, out float out_share, out float out_turn, out float3 out_folded) {
    float result1 = ground_height(the_point, axes_x, axes_y, axes_z, bounds_corner, bounds_extent, height_range, height_map, height_map_sampler);
    float2 result2 = plan_uv(the_point, axes_x, axes_y, axes_z, bounds_corner, bounds_extent);
    float4 v3 = bakehouse_sample(slope_map, slope_map_sampler, result2, 0.0);
    float v4 = (v3.x * 255.0 - 128.0) / 127.0;
    float v5 = (v3.y * 255.0 - 128.0) / 127.0;
    float3 result6 = to_mesh_axes(float3(v4, v5, sqrt(max(1.0 - v4 * v4 - v5 * v5, 0.01))), axes_x, axes_y, axes_z);
    float3 v7 = result6 / max(sqrt(dot(result6, result6)), 0.000000000001);
    float v8 = max(dot(the_point, axes_z) - result1, 0.0) * dot(v7, axes_z);
    float v9 = blend_height * units_per_metre * (1.0 + blend_settle * dot(facing, v7));
    float v10 = v8 / max(v9, 0.000001);
    float3 v11 = the_point - v7 * v8 - (facing - v7 * dot(facing, v7)) * v8;
    float3 result12 = to_blender_axes(v11, axes_x, axes_y, axes_z);
    float3 v13 = result12 / (max(blend_grain, 0.001) * units_per_metre * 256.0 / 32.0);
    float4 v14 = bakehouse_sample(grain_map, grain_map_sampler, float2(v13.x, v13.y), 0.0);
    float v15 = max(v10 * (1.0 + (v14.x - 0.5) * 8.0 * blend_ragged * 0.35), v10 * 0.5);
    float v16 = 0.1 + 0.4 * (1.0 - blend_ragged) * (1.0 - blend_ragged);
    float v17 = 0.5 - v16;
    float v18 = min(max((v15 - v17) / (0.5 + v16 - v17), 0.0), 1.0);
    float v19 = min(max((min(v10, 1.0) - 0.0) / 1.0, 0.0), 1.0);
    float v20 = 1.0 - v19 * v19 * (3.0 - 2.0 * v19);
    float2 result21 = plan_uv(the_point, axes_x, axes_y, axes_z, bounds_corner, bounds_extent);
    float4 v22 = bakehouse_sample(slope_map, slope_map_sampler, result21, 0.0);
    float v23 = (max(abs(result21.x - 0.5), abs(result21.y - 0.5)) - 0.5) * 200.0;
    float v24 = v22.w * min(max(1.0 - v23, 0.0), 1.0) * float(0.000001 < v9);
    float v25 = lerp(1.0 - v18 * v18 * (3.0 - 2.0 * v18), 1.0, 0.6 * v20) * v24;
    out_share = v25;
    out_turn = v20 * v24;
    out_folded = v11;
}

// A surface's own look, with the ground's at its foot. All is in the world.
void grounded(float3 the_point, float3 facing, float3 own_color, float3 own_normal, float own_roughness, float pixel_size, float ground_tile, float blend_height, float blend_ragged, float blend_grain, float blend_settle, float3 axes_x, float3 axes_y, float3 axes_z, float units_per_metre, float3 bounds_corner, float2 bounds_extent, float height_range, Texture2D height_map, SamplerState height_map_sampler, Texture2D slope_map, SamplerState slope_map_sampler, Texture2D grain_map, SamplerState grain_map_sampler, Texture2D ground_color_map, SamplerState ground_color_map_sampler, Texture2D ground_normal_map, SamplerState ground_normal_map_sampler, Texture2D detail_map, SamplerState detail_map_sampler, out float3 out_color, out float3 out_normal, out float out_roughness) {
    float share1;
    float turn2;
    float3 folded3;
    ground_foot(the_point, facing, blend_height, blend_ragged, blend_grain, blend_settle, axes_x, axes_y, axes_z, units_per_metre, bounds_corner, bounds_extent, height_range, height_map, height_map_sampler, slope_map, slope_map_sampler, grain_map, grain_map_sampler, share1, turn2, folded3);
    float3 result4 = to_blender_axes(folded3, axes_x, axes_y, axes_z);
    float v5 = max(ground_tile, 0.001) * units_per_metre;
    float3 v6 = result4 / v5;
    float v7 = log2(max(pixel_size * bakehouse_size(detail_map).x / v5, 1.0));
    float4 v8 = bakehouse_sample(detail_map, detail_map_sampler, float2(v6.x, -v6.y), v7);
    float2 result9 = plan_uv(folded3, axes_x, axes_y, axes_z, bounds_corner, bounds_extent);
    float v10 = pixel_size * bakehouse_size(ground_color_map).x / bounds_extent.x;
    float v11 = log2(max(v10, 1.0));
    float4 v12 = bakehouse_sample(ground_color_map, ground_color_map_sampler, result9, v11);
    float3 v13 = lerp(own_color, (float(0.0 < ground_tile) > 0.5 ? v8 : v12).xyz, share1);
    float4 v14 = bakehouse_sample(ground_normal_map, ground_normal_map_sampler, result9, v11);
    float3 v15 = v14.xyz * 2.0 - 1.0;
    float3 v16 = lerp(own_normal, v15 / max(sqrt(dot(v15, v15)), 0.000000000001), turn2);
    out_color = v13;
    out_normal = v16 / max(sqrt(dot(v16, v16)), 0.000000000001);
    out_roughness = lerp(own_roughness, v14.w, share1);
}

// Any model with its own colour and normal maps, whose foot melts into the ground wherever it is put.
void grounded_rock(float3 position, float3 normal, float3 tangent, float3 bitangent, float2 uv, float2 uv_dx, float2 uv_dy, float green_up, float pixel_size, float3 placement_x, float3 placement_y, float3 placement_z, float3 placement_origin, float rock_roughness, float ground_tile, float blend_height, float blend_ragged, float blend_grain, float blend_settle, float3 axes_x, float3 axes_y, float3 axes_z, float units_per_metre, float3 bounds_corner, float2 bounds_extent, float height_range, Texture2D color_map, SamplerState color_map_sampler, Texture2D normal_map, SamplerState normal_map_sampler, Texture2D height_map, SamplerState height_map_sampler, Texture2D slope_map, SamplerState slope_map_sampler, Texture2D grain_map, SamplerState grain_map_sampler, Texture2D ground_color_map, SamplerState ground_color_map_sampler, Texture2D ground_normal_map, SamplerState ground_normal_map_sampler, Texture2D detail_map, SamplerState detail_map_sampler, out float3 out_color, out float out_alpha, out float3 out_normal, out float3 out_point, out float out_occlusion, out float out_sunlight, out float out_roughness, out float out_metallic, out float out_translucency, out float3 out_emission) {
    float3 result1 = in_world(position, placement_x, placement_y, placement_z, placement_origin);
    float3 result2 = placed_normal(normal, placement_x, placement_y, placement_z);
    float4 v3 = bakehouse_sample_grad(color_map, color_map_sampler, uv, uv_dx, uv_dy);
    float4 v4 = bakehouse_sample_grad(normal_map, normal_map_sampler, uv, uv_dx, uv_dy);
    float3 result5 = unpacked_normal(v4, green_up);
    float3 v6 = tangent * result5.x + bitangent * result5.y + normal * result5.z;
    float3 result7 = placed_normal(v6, placement_x, placement_y, placement_z);
    float3 color8;
    float3 normal9;
    float roughness10;
    grounded(result1, result2, v3.xyz, result7, rock_roughness, pixel_size * sqrt(dot(placement_x, placement_x)), ground_tile, blend_height, blend_ragged, blend_grain, blend_settle, axes_x, axes_y, axes_z, units_per_metre, bounds_corner, bounds_extent, height_range, height_map, height_map_sampler, slope_map, slope_map_sampler, grain_map, grain_map_sampler, ground_color_map, ground_color_map_sampler, ground_normal_map, ground_normal_map_sampler, detail_map, detail_map_sampler, color8, normal9, roughness10);
    float3 v11 = float3(dot(normal9, placement_x), dot(normal9, placement_y), dot(normal9, placement_z));
    out_color = color8;
    out_alpha = 1.0;
    out_normal = v11 / max(sqrt(dot(v11, v11)), 0.000000000001);
    out_point = position;
    out_occlusion = 1.0;
    out_sunlight = 1.0;
    out_roughness = roughness10;
    out_metallic = 0.0;
    out_translucency = 0.0;
    out_emission = float3(0.0, 0.0, 0.0);
}

// The unit normal of the ground's shape there, in the world.
float3 ground_slope(float3 the_point, float3 axes_x, float3 axes_y, float3 axes_z, float3 bounds_corner, float2 bounds_extent, Texture2D slope_map, SamplerState slope_map_sampler) {
    float2 result1 = plan_uv(the_point, axes_x, axes_y, axes_z, bounds_corner, bounds_extent);
    float4 v2 = bakehouse_sample(slope_map, slope_map_sampler, result1, 0.0);
    float v3 = (v2.x * 255.0 - 128.0) / 127.0;
    float v4 = (v2.y * 255.0 - 128.0) / 127.0;
    float3 result5 = to_mesh_axes(float3(v3, v4, sqrt(max(1.0 - v3 * v3 - v4 * v4, 0.01))), axes_x, axes_y, axes_z);
    return result5 / max(sqrt(dot(result5, result5)), 0.000000000001);
}

// How much of the ground's material to mix in: 1 at the ground, and 0 well above it.
float ground_blend(float3 the_point, float3 facing, float blend_height, float blend_ragged, float blend_grain, float blend_settle, float3 axes_x, float3 axes_y, float3 axes_z, float units_per_metre, float3 bounds_corner, float2 bounds_extent, float height_range, Texture2D height_map, SamplerState height_map_sampler, Texture2D slope_map, SamplerState slope_map_sampler, Texture2D grain_map, SamplerState grain_map_sampler) {
    float share1;
    float turn2;
    float3 folded3;
    ground_foot(the_point, facing, blend_height, blend_ragged, blend_grain, blend_settle, axes_x, axes_y, axes_z, units_per_metre, bounds_corner, bounds_extent, height_range, height_map, height_map_sampler, slope_map, slope_map_sampler, grain_map, grain_map_sampler, share1, turn2, folded3);
    return share1;
}

void BakehouseSurface_float(float3 position, float3 normal, float3 tangent, float3 bitangent, float2 uv, float2 uv_dx, float2 uv_dy, float pixel_size, float3 placement_x, float3 placement_y, float3 placement_z, float3 placement_origin, float rock_roughness, float ground_tile, float blend_height, float blend_ragged, float blend_grain, float blend_settle, Texture2D color_map, SamplerState color_map_sampler, Texture2D normal_map, SamplerState normal_map_sampler, Texture2D height_map, SamplerState height_map_sampler, Texture2D slope_map, SamplerState slope_map_sampler, Texture2D grain_map, SamplerState grain_map_sampler, Texture2D ground_color_map, SamplerState ground_color_map_sampler, Texture2D ground_normal_map, SamplerState ground_normal_map_sampler, Texture2D detail_map, SamplerState detail_map_sampler, out float3 out_color, out float out_alpha, out float3 out_normal, out float3 out_point, out float out_occlusion, out float out_sunlight, out float out_roughness, out float out_metallic, out float out_translucency, out float3 out_emission) {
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
    grounded_rock(position, normal, tangent, bitangent, float2(uv.x, 1.0 - uv.y), uv_dx * float2(1.0, -1.0), uv_dy * float2(1.0, -1.0), BAKED_GREEN_UP, pixel_size, placement_x, placement_y, placement_z, placement_origin, rock_roughness, ground_tile, blend_height, blend_ragged, blend_grain, blend_settle, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_UNITS_PER_METRE, BAKED_BOUNDS_CORNER, BAKED_BOUNDS_EXTENT, BAKED_HEIGHT_RANGE, color_map, color_map_sampler, normal_map, normal_map_sampler, height_map, height_map_sampler, slope_map, slope_map_sampler, grain_map, grain_map_sampler, ground_color_map, ground_color_map_sampler, ground_normal_map, ground_normal_map_sampler, detail_map, detail_map_sampler, baked_color, baked_alpha, baked_normal, baked_point, baked_occlusion, baked_sunlight, baked_roughness, baked_metallic, baked_translucency, baked_emission);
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

void BakehouseGroundHeight_float(float3 the_point, Texture2D height_map, SamplerState height_map_sampler, out float out_result) {
    float baked_result = ground_height(the_point, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_BOUNDS_CORNER, BAKED_BOUNDS_EXTENT, BAKED_HEIGHT_RANGE, height_map, height_map_sampler);
    out_result = baked_result;
}

void BakehouseGroundNormal_float(float3 the_point, Texture2D slope_map, SamplerState slope_map_sampler, out float3 out_result) {
    float3 baked_result = ground_slope(the_point, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_BOUNDS_CORNER, BAKED_BOUNDS_EXTENT, slope_map, slope_map_sampler);
    out_result = baked_result;
}

void BakehouseGroundBlend_float(float3 the_point, float3 facing, float blend_height, float blend_ragged, float blend_grain, float blend_settle, Texture2D height_map, SamplerState height_map_sampler, Texture2D slope_map, SamplerState slope_map_sampler, Texture2D grain_map, SamplerState grain_map_sampler, out float out_result) {
    float baked_result = ground_blend(the_point, facing, blend_height, blend_ragged, blend_grain, blend_settle, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_UNITS_PER_METRE, BAKED_BOUNDS_CORNER, BAKED_BOUNDS_EXTENT, BAKED_HEIGHT_RANGE, height_map, height_map_sampler, slope_map, slope_map_sampler, grain_map, grain_map_sampler);
    out_result = baked_result;
}

// A vector of the world, in a mesh whose axes lie along x, y and z there.
float3 unplaced(float3 direction, float3 x, float3 y, float3 z) {
    float3 v1 = cross(y, z);
    float3 v2 = float3(dot(direction, v1), dot(direction, cross(z, x)), dot(direction, cross(x, y)));
    return v2 / dot(x, v1);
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

// The material's settings: Lit; Opaque, with Alpha Clipping; Render Face Both.

#ifdef UNITY_GRAPHFUNCTIONS_INCLUDED
#undef BAKEHOUSE_SHADOW_PASS
#if defined(SHADERPASS_SHADOWCASTER) && SHADERPASS == SHADERPASS_SHADOWCASTER
#define BAKEHOUSE_SHADOW_PASS 1.0
#elif defined(SHADERPASS_SHADOWS) && SHADERPASS == SHADERPASS_SHADOWS
#define BAKEHOUSE_SHADOW_PASS 1.0
#else
#define BAKEHOUSE_SHADOW_PASS 0.0
#endif

// Custom Function node. Name: Bakehouse_height_map_c6ff_Surface
// Inputs, in this order:
//   position           Vector 3   Position, in Object space
//   normal             Vector 3   Normal Vector, in Object space
//   tangent            Vector 3   Tangent Vector, in Object space
//   bitangent          Vector 3   Bitangent Vector, in Object space
//   is_front           Boolean    Is Front Face
//   uv                 Vector 2   UV, channel UV0
//   blend_height       Float      How far up from the ground the blend reaches, in metres. 0 turns it off. Start with 0.4.
//   blend_ragged       Float      From 0 for a level fade to 1 for a crisp, ragged edge. Start with 0.75.
//   blend_grain        Float      The width of that edge's largest patches, in metres. Start with 0.4.
//   blend_settle       Float      How much higher the ground creeps on what faces up. Start with 0.5.
//   ground_tile        Float      The side of the detail map's tile, in metres. 0 takes the baked colour in its place. Start with 0.0.
//   rock_roughness     Float      Of the model itself. Start with 0.8.
//   color_map          Texture 2D Your own color map
//   normal_map         Texture 2D Your own normal map
//   height_map         Texture 2D The baked height map
//   slope_map          Texture 2D The baked slope map
//   grain_map          Texture 2D The baked grain map
//   ground_color_map   Texture 2D The baked ground_color map
//   ground_normal_map  Texture 2D The baked ground_normal map
//   detail_map         Texture 2D Your own detail map
// Outputs, in this order:
//   BaseColor          Vector 3   Base Color
//   Alpha              Float      Alpha, with an Alpha Clip Threshold of 0.5
//   Normal             Vector 3   Normal (Object Space)
//   Smoothness         Float      Smoothness
//   Metallic           Float      Metallic
//   Occlusion          Float      Ambient Occlusion
//   Emission           Vector 3   Emission
void Bakehouse_height_map_c6ff_Surface_float(float3 position, float3 normal, float3 tangent, float3 bitangent, bool is_front, float2 uv, float blend_height, float blend_ragged, float blend_grain, float blend_settle, float ground_tile, float rock_roughness, UnityTexture2D color_map, UnityTexture2D normal_map, UnityTexture2D height_map, UnityTexture2D slope_map, UnityTexture2D grain_map, UnityTexture2D ground_color_map, UnityTexture2D ground_normal_map, UnityTexture2D detail_map, out float3 BaseColor, out float Alpha, out float3 Normal, out float Smoothness, out float Metallic, out float Occlusion, out float3 Emission) {
    float3 axis_x = transpose(UNITY_MATRIX_M)[0].xyz;
    float3 axis_y = transpose(UNITY_MATRIX_M)[1].xyz;
    float3 axis_z = transpose(UNITY_MATRIX_M)[2].xyz;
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
    grounded_rock(position, normalize(normal) * (is_front ? 1.0 : -1.0), normalize(tangent), normalize(bitangent), float2(uv.x, 1.0 - uv.y), ddx(uv) * float2(1.0, -1.0), ddy(uv) * float2(1.0, -1.0), BAKED_GREEN_UP, max(length(ddx(position)), length(ddy(position))), axis_x, axis_y, axis_z, SHADERGRAPH_OBJECT_POSITION, rock_roughness, ground_tile, blend_height, blend_ragged, blend_grain, blend_settle, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_UNITS_PER_METRE, BAKED_BOUNDS_CORNER, BAKED_BOUNDS_EXTENT, BAKED_HEIGHT_RANGE, color_map.tex, color_map.samplerstate, normal_map.tex, normal_map.samplerstate, height_map.tex, height_map.samplerstate, slope_map.tex, slope_map.samplerstate, grain_map.tex, grain_map.samplerstate, ground_color_map.tex, ground_color_map.samplerstate, ground_normal_map.tex, ground_normal_map.samplerstate, detail_map.tex, detail_map.samplerstate, baked_color, baked_alpha, baked_normal, baked_point, baked_occlusion, baked_sunlight, baked_roughness, baked_metallic, baked_translucency, baked_emission);
    BaseColor = baked_color * lerp(1.0, baked_occlusion, 0.7);
    Alpha = baked_alpha;
    Normal = baked_normal;
    Smoothness = 1.0 - baked_roughness;
    Metallic = baked_metallic;
    Occlusion = baked_occlusion / lerp(1.0, baked_occlusion, 0.7);
    Emission = baked_emission;
}

// Custom Function node. Name: Bakehouse_height_map_c6ff_GroundHeight
// Inputs, in this order:
//   the_point          Vector 3   Yours
//   height_map         Texture 2D The baked height map
// Outputs, in this order:
//   Result             Float      Yours
void Bakehouse_height_map_c6ff_GroundHeight_float(float3 the_point, UnityTexture2D height_map, out float Result) {
    float baked_result = ground_height(the_point, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_BOUNDS_CORNER, BAKED_BOUNDS_EXTENT, BAKED_HEIGHT_RANGE, height_map.tex, height_map.samplerstate);
    Result = baked_result;
}

// Custom Function node. Name: Bakehouse_height_map_c6ff_GroundNormal
// Inputs, in this order:
//   the_point          Vector 3   Yours
//   slope_map          Texture 2D The baked slope map
// Outputs, in this order:
//   Result             Vector 3   Yours
void Bakehouse_height_map_c6ff_GroundNormal_float(float3 the_point, UnityTexture2D slope_map, out float3 Result) {
    float3 baked_result = ground_slope(the_point, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_BOUNDS_CORNER, BAKED_BOUNDS_EXTENT, slope_map.tex, slope_map.samplerstate);
    Result = baked_result;
}

// Custom Function node. Name: Bakehouse_height_map_c6ff_GroundBlend
// Inputs, in this order:
//   the_point          Vector 3   Yours
//   facing             Vector 3   Yours
//   blend_height       Float      How far up from the ground the blend reaches, in metres. 0 turns it off. Start with 0.4.
//   blend_ragged       Float      From 0 for a level fade to 1 for a crisp, ragged edge. Start with 0.75.
//   blend_grain        Float      The width of that edge's largest patches, in metres. Start with 0.4.
//   blend_settle       Float      How much higher the ground creeps on what faces up. Start with 0.5.
//   height_map         Texture 2D The baked height map
//   slope_map          Texture 2D The baked slope map
//   grain_map          Texture 2D The baked grain map
// Outputs, in this order:
//   Result             Float      Yours
void Bakehouse_height_map_c6ff_GroundBlend_float(float3 the_point, float3 facing, float blend_height, float blend_ragged, float blend_grain, float blend_settle, UnityTexture2D height_map, UnityTexture2D slope_map, UnityTexture2D grain_map, out float Result) {
    float baked_result = ground_blend(the_point, facing, blend_height, blend_ragged, blend_grain, blend_settle, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_UNITS_PER_METRE, BAKED_BOUNDS_CORNER, BAKED_BOUNDS_EXTENT, BAKED_HEIGHT_RANGE, height_map.tex, height_map.samplerstate, slope_map.tex, slope_map.samplerstate, grain_map.tex, grain_map.samplerstate);
    Result = baked_result;
}
#endif

#undef BAKED_GREEN_UP
#undef BAKED_AXES_X
#undef BAKED_AXES_Y
#undef BAKED_AXES_Z
#undef BAKED_UNITS_PER_METRE
#undef BAKED_BOUNDS_CORNER
#undef BAKED_BOUNDS_EXTENT
#undef BAKED_HEIGHT_RANGE
#undef bakehouse_size
#undef bakehouse_texel
#undef bakehouse_sample
#undef bakehouse_sample_grad
#undef in_world
#undef placed_normal
#undef unpacked_normal
#undef to_blender_axes
#undef plan_uv
#undef ground_height
#undef to_mesh_axes
#undef ground_foot
#undef grounded
#undef grounded_rock
#undef ground_slope
#undef ground_blend
#undef BakehouseSurface_float
#undef BakehouseGroundHeight_float
#undef BakehouseGroundNormal_float
#undef BakehouseGroundBlend_float
#undef unplaced
#undef srgb_decoded
#undef shadow_tint
#ifndef BAKEHOUSE_INCLUDED
#define BAKEHOUSE_INCLUDED
#endif
#endif
