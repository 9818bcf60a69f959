// Made by Bakehouse. Baking again overwrites this file.
// Near the end are the functions for a material graph, each under a list of its node's pins.
#ifndef Bakehouse_Block_last_lod_90a0_a2e1a381f423
#define Bakehouse_Block_last_lod_90a0_a2e1a381f423

// After another bake's file, each name here starts with Bakehouse_Block_last_lod_90a0_.
#ifdef BAKEHOUSE_INCLUDED
#define BAKED_GREEN_UP Bakehouse_Block_last_lod_90a0_BAKED_GREEN_UP
#define bakehouse_size Bakehouse_Block_last_lod_90a0_bakehouse_size
#define bakehouse_texel Bakehouse_Block_last_lod_90a0_bakehouse_texel
#define bakehouse_sample Bakehouse_Block_last_lod_90a0_bakehouse_sample
#define bakehouse_sample_grad Bakehouse_Block_last_lod_90a0_bakehouse_sample_grad
#define unpacked_normal Bakehouse_Block_last_lod_90a0_unpacked_normal
#define textured Bakehouse_Block_last_lod_90a0_textured
#define BakehouseSurface_float Bakehouse_Block_last_lod_90a0_BakehouseSurface_float
#define unplaced Bakehouse_Block_last_lod_90a0_unplaced
#define placed_normal Bakehouse_Block_last_lod_90a0_placed_normal
#define srgb_decoded Bakehouse_Block_last_lod_90a0_srgb_decoded
#define shadow_tint Bakehouse_Block_last_lod_90a0_shadow_tint
#endif

static const float BAKED_GREEN_UP = 1.0;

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

// Unity keeps a normal map's X in red or in alpha, by its format, and 1 in the other.
float3 unpacked_normal(float4 texel, float green_up) {
    float4 v1 = float4(texel.x * texel.w, texel.y, 0.0, 1.0);
    float v2 = v1.x * 2.0 - 1.0;
    float v3 = (v1.y * 2.0 - 1.0) * green_up;
    return float3(v2, v3, sqrt(max(1.0 - v2 * v2 - v3 * v3, 0.0)));
}

// The colour's alpha cuts openings out. The mask holds occlusion, roughness and metallic.
void textured(float3 position, float3 normal, float3 tangent, float3 bitangent, float2 uv, float2 uv_dx, float2 uv_dy, float green_up, Texture2D color_map, SamplerState color_map_sampler, Texture2D normal_map, SamplerState normal_map_sampler, Texture2D mask_map, SamplerState mask_map_sampler, out float3 out_color, out float out_alpha, out float3 out_normal, out float3 out_point, out float out_occlusion, out float out_sunlight, out float out_roughness, out float out_metallic, out float out_translucency, out float3 out_emission) {
    float4 v1 = bakehouse_sample_grad(color_map, color_map_sampler, uv, uv_dx, uv_dy);
    float4 v2 = bakehouse_sample_grad(normal_map, normal_map_sampler, uv, uv_dx, uv_dy);
    float3 result3 = unpacked_normal(v2, green_up);
    float3 v4 = tangent * result3.x + bitangent * result3.y + normal * result3.z;
    float4 v5 = bakehouse_sample_grad(mask_map, mask_map_sampler, uv, uv_dx, uv_dy);
    out_color = v1.xyz;
    out_alpha = v1.w;
    out_normal = v4 / max(sqrt(dot(v4, v4)), 0.000000000001);
    out_point = position;
    out_occlusion = v5.x;
    out_sunlight = 1.0;
    out_roughness = v5.y;
    out_metallic = v5.z;
    out_translucency = 0.0;
    out_emission = float3(0.0, 0.0, 0.0);
}

void BakehouseSurface_float(float3 position, float3 normal, float3 tangent, float3 bitangent, float2 uv, float2 uv_dx, float2 uv_dy, Texture2D color_map, SamplerState color_map_sampler, Texture2D normal_map, SamplerState normal_map_sampler, Texture2D mask_map, SamplerState mask_map_sampler, out float3 out_color, out float out_alpha, out float3 out_normal, out float3 out_point, out float out_occlusion, out float out_sunlight, out float out_roughness, out float out_metallic, out float out_translucency, out float3 out_emission) {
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
    textured(position, normal, tangent, bitangent, float2(uv.x, 1.0 - uv.y), uv_dx * float2(1.0, -1.0), uv_dy * float2(1.0, -1.0), BAKED_GREEN_UP, color_map, color_map_sampler, normal_map, normal_map_sampler, mask_map, mask_map_sampler, baked_color, baked_alpha, baked_normal, baked_point, baked_occlusion, baked_sunlight, baked_roughness, baked_metallic, baked_translucency, baked_emission);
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

// Custom Function node. Name: Bakehouse_Block_last_lod_90a0_Surface
// Inputs, in this order:
//   position           Vector 3   Position, in Object space
//   normal             Vector 3   Normal Vector, in Object space
//   tangent            Vector 3   Tangent Vector, in Object space
//   bitangent          Vector 3   Bitangent Vector, in Object space
//   is_front           Boolean    Is Front Face
//   uv                 Vector 2   UV, channel UV0
//   color_map          Texture 2D The baked color map
//   normal_map         Texture 2D The baked normal map
//   mask_map           Texture 2D The baked mask map
// Outputs, in this order:
//   BaseColor          Vector 3   Base Color
//   Alpha              Float      Alpha, with an Alpha Clip Threshold of 0.5
//   Normal             Vector 3   Normal (Object Space)
//   Smoothness         Float      Smoothness
//   Metallic           Float      Metallic
//   Occlusion          Float      Ambient Occlusion
//   Emission           Vector 3   Emission
void Bakehouse_Block_last_lod_90a0_Surface_float(float3 position, float3 normal, float3 tangent, float3 bitangent, bool is_front, float2 uv, UnityTexture2D color_map, UnityTexture2D normal_map, UnityTexture2D mask_map, out float3 BaseColor, out float Alpha, out float3 Normal, out float Smoothness, out float Metallic, out float Occlusion, out float3 Emission) {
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
    textured(position, normalize(normal) * (is_front ? 1.0 : -1.0), normalize(tangent), normalize(bitangent), float2(uv.x, 1.0 - uv.y), ddx(uv) * float2(1.0, -1.0), ddy(uv) * float2(1.0, -1.0), BAKED_GREEN_UP, color_map.tex, color_map.samplerstate, normal_map.tex, normal_map.samplerstate, mask_map.tex, mask_map.samplerstate, baked_color, baked_alpha, baked_normal, baked_point, baked_occlusion, baked_sunlight, baked_roughness, baked_metallic, baked_translucency, baked_emission);
    BaseColor = baked_color * lerp(1.0, baked_occlusion, 0.7);
    Alpha = baked_alpha;
    Normal = baked_normal;
    Smoothness = 1.0 - baked_roughness;
    Metallic = baked_metallic;
    Occlusion = baked_occlusion / lerp(1.0, baked_occlusion, 0.7);
    Emission = baked_emission;
}
#endif

#undef BAKED_GREEN_UP
#undef bakehouse_size
#undef bakehouse_texel
#undef bakehouse_sample
#undef bakehouse_sample_grad
#undef unpacked_normal
#undef textured
#undef BakehouseSurface_float
#undef unplaced
#undef placed_normal
#undef srgb_decoded
#undef shadow_tint
#ifndef BAKEHOUSE_INCLUDED
#define BAKEHOUSE_INCLUDED
#endif
#endif
