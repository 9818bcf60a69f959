// Made by Bakehouse. Baking again overwrites this file.
// Near the end are the functions for a material graph, each under a list of its node's pins.
#ifndef Bakehouse_toon_mesh_d30a_b0e249b5eb8f
#define Bakehouse_toon_mesh_d30a_b0e249b5eb8f

// After another bake's file, each name here starts with Bakehouse_toon_mesh_d30a_.
#ifdef BAKEHOUSE_INCLUDED
#define bakehouse_size Bakehouse_toon_mesh_d30a_bakehouse_size
#define bakehouse_texel Bakehouse_toon_mesh_d30a_bakehouse_texel
#define bakehouse_sample Bakehouse_toon_mesh_d30a_bakehouse_sample
#define bakehouse_sample_grad Bakehouse_toon_mesh_d30a_bakehouse_sample_grad
#define graded_surface Bakehouse_toon_mesh_d30a_graded_surface
#define BakehouseSurface_float Bakehouse_toon_mesh_d30a_BakehouseSurface_float
#define unplaced Bakehouse_toon_mesh_d30a_unplaced
#define placed_normal Bakehouse_toon_mesh_d30a_placed_normal
#define srgb_decoded Bakehouse_toon_mesh_d30a_srgb_decoded
#define shadow_tint Bakehouse_toon_mesh_d30a_shadow_tint
#endif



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

// The source's colours, darker towards the feet in any pose.
void graded_surface(float3 position, float3 normal, float2 uv, float2 uv_dx, float2 uv_dy, float3 vertex_color, float gradient, float3 tint, float vertex_tint, float roughness, float3 foot_tint, Texture2D color_map, SamplerState color_map_sampler, out float3 out_color, out float out_alpha, out float3 out_normal, out float3 out_point, out float out_occlusion, out float out_sunlight, out float out_roughness, out float out_metallic, out float out_translucency, out float3 out_emission) {
    float4 v1 = bakehouse_sample_grad(color_map, color_map_sampler, uv, uv_dx, uv_dy);
    float3 v2 = v1.xyz * lerp(tint * foot_tint, tint, gradient) * lerp(float3(1.0, 1.0, 1.0), vertex_color, vertex_tint);
    out_color = v2;
    out_alpha = v1.w;
    out_normal = normal;
    out_point = position;
    out_occlusion = 1.0;
    out_sunlight = 1.0;
    out_roughness = roughness;
    out_metallic = 0.0;
    out_translucency = 0.0;
    out_emission = float3(0.0, 0.0, 0.0);
}

void BakehouseSurface_float(float3 position, float3 normal, float2 uv, float2 uv_dx, float2 uv_dy, float3 vertex_color, float3 tint, float vertex_tint, float roughness, float3 foot_tint, Texture2D color_map, SamplerState color_map_sampler, float2 uv3, out float3 out_color, out float out_alpha, out float3 out_normal, out float3 out_point, out float out_occlusion, out float out_sunlight, out float out_roughness, out float out_metallic, out float out_translucency, out float3 out_emission) {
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
    graded_surface(position, normal, float2(uv.x, 1.0 - uv.y), uv_dx * float2(1.0, -1.0), uv_dy * float2(1.0, -1.0), vertex_color, float(uv3.y), tint, vertex_tint, roughness, foot_tint, color_map, color_map_sampler, baked_color, baked_alpha, baked_normal, baked_point, baked_occlusion, baked_sunlight, baked_roughness, baked_metallic, baked_translucency, baked_emission);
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

// Custom Function node. Name: Bakehouse_toon_mesh_d30a_Surface
// Inputs, in this order:
//   position           Vector 3   Position, in Object space
//   normal             Vector 3   Normal Vector, in Object space
//   is_front           Boolean    Is Front Face
//   vertex_color       Vector 3   Vertex Color
//   uv                 Vector 2   UV, channel UV0
//   uv3                Vector 2   UV, channel UV3
//   tint               Vector 3   Multiplies the colour map. Start with float3(1.0, 1.0, 1.0).
//   vertex_tint        Float      1 to multiply by the vertex colour too. Start with 0.0.
//   roughness          Float      Of the surface. Start with 0.8.
//   foot_tint          Vector 3   Multiplies the colour at the bottom, and fades out towards the top. Start with float3(0.8, 0.8, 0.85).
//   color_map          Texture 2D Your own color map
// Outputs, in this order:
//   BaseColor          Vector 3   Base Color
//   Alpha              Float      Alpha, with an Alpha Clip Threshold of 0.5
//   Normal             Vector 3   Normal (Object Space)
//   Smoothness         Float      Smoothness
//   Metallic           Float      Metallic
//   Occlusion          Float      Ambient Occlusion
//   Emission           Vector 3   Emission
void Bakehouse_toon_mesh_d30a_Surface_float(float3 position, float3 normal, bool is_front, float3 vertex_color, float2 uv, float2 uv3, float3 tint, float vertex_tint, float roughness, float3 foot_tint, UnityTexture2D color_map, out float3 BaseColor, out float Alpha, out float3 Normal, out float Smoothness, out float Metallic, out float Occlusion, out float3 Emission) {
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
    graded_surface(position, normalize(normal) * (is_front ? 1.0 : -1.0), float2(uv.x, 1.0 - uv.y), ddx(uv) * float2(1.0, -1.0), ddy(uv) * float2(1.0, -1.0), srgb_decoded(vertex_color), float(uv3.y), tint, vertex_tint, roughness, foot_tint, color_map.tex, color_map.samplerstate, baked_color, baked_alpha, baked_normal, baked_point, baked_occlusion, baked_sunlight, baked_roughness, baked_metallic, baked_translucency, baked_emission);
    BaseColor = baked_color * lerp(1.0, baked_occlusion, 0.7);
    Alpha = baked_alpha;
    Normal = baked_normal;
    Smoothness = 1.0 - baked_roughness;
    Metallic = baked_metallic;
    Occlusion = baked_occlusion / lerp(1.0, baked_occlusion, 0.7);
    Emission = baked_emission;
}
#endif

#undef bakehouse_size
#undef bakehouse_texel
#undef bakehouse_sample
#undef bakehouse_sample_grad
#undef graded_surface
#undef BakehouseSurface_float
#undef unplaced
#undef placed_normal
#undef srgb_decoded
#undef shadow_tint
#ifndef BAKEHOUSE_INCLUDED
#define BAKEHOUSE_INCLUDED
#endif
#endif
