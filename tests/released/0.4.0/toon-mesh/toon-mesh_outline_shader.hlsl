// Made by Bakehouse. Baking again overwrites this file.
// Near the end are the functions for a material graph, each under a list of its node's pins.
#ifndef Bakehouse_toon_mesh_outline_f26d_8ebaba2078d0
#define Bakehouse_toon_mesh_outline_f26d_8ebaba2078d0

// After another bake's file, each name here starts with Bakehouse_toon_mesh_outline_f26d_.
#ifdef BAKEHOUSE_INCLUDED
#define BAKED_OUTLINE_HEIGHT Bakehouse_toon_mesh_outline_f26d_BAKED_OUTLINE_HEIGHT
#define bakehouse_size Bakehouse_toon_mesh_outline_f26d_bakehouse_size
#define bakehouse_texel Bakehouse_toon_mesh_outline_f26d_bakehouse_texel
#define bakehouse_sample Bakehouse_toon_mesh_outline_f26d_bakehouse_sample
#define bakehouse_sample_grad Bakehouse_toon_mesh_outline_f26d_bakehouse_sample_grad
#define outline_direction Bakehouse_toon_mesh_outline_f26d_outline_direction
#define outline_size Bakehouse_toon_mesh_outline_f26d_outline_size
#define outline_vertex Bakehouse_toon_mesh_outline_f26d_outline_vertex
#define plain_outline Bakehouse_toon_mesh_outline_f26d_plain_outline
#define BakehouseVertex_float Bakehouse_toon_mesh_outline_f26d_BakehouseVertex_float
#define BakehouseSurface_float Bakehouse_toon_mesh_outline_f26d_BakehouseSurface_float
#define unplaced Bakehouse_toon_mesh_outline_f26d_unplaced
#define placed_normal Bakehouse_toon_mesh_outline_f26d_placed_normal
#define srgb_decoded Bakehouse_toon_mesh_outline_f26d_srgb_decoded
#define shadow_tint Bakehouse_toon_mesh_outline_f26d_shadow_tint
#endif

static const float BAKED_OUTLINE_HEIGHT = 2.6;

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

// The smoothed normal. It is stored in tangent space, so it has been skinned along with that.
//
// With no tangent, it is the mesh's own normal.
float3 outline_direction(float3 normal, float3 tangent, float3 bitangent, float3 outline_normal) {
    float3 v1 = tangent * outline_normal.x + bitangent * outline_normal.y + normal * outline_normal.z;
    float3 v2 = (float(0.0 < dot(tangent, tangent)) > 0.5 ? v1 : normal);
    return v2 / max(sqrt(dot(v2, v2)), 0.000000000001);
}

// The line's width where the picture is this high. Closer than its range it grows, and farther it thins away.
float outline_size(float picture_height, float outline_height, float outline_width, float2 outline_range) {
    float v1 = min(max(picture_height, outline_height * outline_range.x), outline_height * outline_range.y);
    return v1 * outline_width / 1080.0;
}

// Move a vertex across the view by the width times its alpha, and back, so that no sheet fights its hull.
float3 outline_vertex(float3 position, float3 normal, float3 tangent, float3 bitangent, float4 eye, float3 view_x, float3 view_y, float3 view_z, float4 lens, float3 outline_normal, float vertex_alpha, float outline_height, float outline_width, float2 outline_range, float outline_depth) {
    float3 result1 = outline_direction(normal, tangent, bitangent, outline_normal);
    float3 v2 = float3(dot(result1, view_x), dot(result1, view_y), dot(result1, view_z));
    float3 v3 = v2 / max(sqrt(dot(v2, v2)), 0.000000000001);
    float v4 = sqrt(dot(view_y, view_y));
    float3 v5 = v3 * float3(1.0, 1.0, 0.0);
    float3 v6 = (view_x * v3.x + view_y * v3.y) / (v4 * max(sqrt(dot(v5, v5)), 0.3));
    float3 v7 = eye.xyz - position * eye.w;
    float3 v8 = v6 * vertex_alpha - v7 / max(sqrt(dot(v7, v7)), 0.000000000001) * outline_depth;
    float v9 = dot(eye.xyz - position, view_z / max(sqrt(dot(view_z, view_z)), 0.000000000001));
    float result10 = outline_size(2.0 * lens.y * lerp(v4, v9, eye.w), outline_height, outline_width, outline_range);
    return position + v8 * result10;
}

// A line of one colour. Where the colour map cuts the mesh out, it cuts the hull out too.
void plain_outline(float2 uv, float2 uv_dx, float2 uv_dy, float3 outline_color, float outline_tint, float3 tint, Texture2D color_map, SamplerState color_map_sampler, out float3 out_color, out float out_alpha) {
    float4 v1 = bakehouse_sample_grad(color_map, color_map_sampler, uv, uv_dx, uv_dy);
    out_color = outline_color + v1.xyz * tint * outline_tint;
    out_alpha = v1.w;
}

void BakehouseVertex_float(float3 position, float3 normal, float3 tangent, float3 bitangent, float4 eye, float3 view_x, float3 view_y, float3 view_z, float4 lens, float vertex_alpha, float outline_width, float2 outline_range, float outline_depth, float2 uv2, float2 uv3, out float3 out_result) {
    float3 baked_result = outline_vertex(position, normal, tangent, bitangent, eye, view_x, view_y, view_z, lens, float3(uv2.x, uv2.y, uv3.x), vertex_alpha, BAKED_OUTLINE_HEIGHT, outline_width, outline_range, outline_depth);
    out_result = baked_result;
}

void BakehouseSurface_float(float2 uv, float2 uv_dx, float2 uv_dy, float3 outline_color, float outline_tint, float3 tint, Texture2D color_map, SamplerState color_map_sampler, out float3 out_color, out float out_alpha) {
    float3 baked_color;
    float baked_alpha;
    plain_outline(float2(uv.x, 1.0 - uv.y), uv_dx * float2(1.0, -1.0), uv_dy * float2(1.0, -1.0), outline_color, outline_tint, tint, color_map, color_map_sampler, baked_color, baked_alpha);
    out_color = baked_color;
    out_alpha = baked_alpha;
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

// The material's settings: Unlit; Opaque, with Alpha Clipping; Render Face Back; Cast Shadows off.

#ifdef UNITY_GRAPHFUNCTIONS_INCLUDED
#undef BAKEHOUSE_SHADOW_PASS
#if defined(SHADERPASS_SHADOWCASTER) && SHADERPASS == SHADERPASS_SHADOWCASTER
#define BAKEHOUSE_SHADOW_PASS 1.0
#elif defined(SHADERPASS_SHADOWS) && SHADERPASS == SHADERPASS_SHADOWS
#define BAKEHOUSE_SHADOW_PASS 1.0
#else
#define BAKEHOUSE_SHADOW_PASS 0.0
#endif

// Custom Function node. Name: Bakehouse_toon_mesh_outline_f26d_Vertex
// Inputs, in this order:
//   position           Vector 3   Position, in Object space
//   normal             Vector 3   Normal Vector, in Object space
//   tangent            Vector 3   Tangent Vector, in Object space
//   bitangent          Vector 3   Bitangent Vector, in Object space
//   vertex_alpha       Float      The alpha of Vertex Color
//   uv2                Vector 2   UV, channel UV2
//   uv3                Vector 2   UV, channel UV3
//   outline_width      Float      In pixels of a picture that is 1080 high. Start with 3.0.
//   outline_range      Vector 2   The line keeps its pixels while the picture is between these many times the model's height. Start with float2(0.25, 2.5).
//   outline_depth      Float      How many widths the hull lies behind the mesh. More hides the inner lines. Start with 1.0.
// Outputs, in this order:
//   Position           Vector 3   The Vertex block Position
void Bakehouse_toon_mesh_outline_f26d_Vertex_float(float3 position, float3 normal, float3 tangent, float3 bitangent, float vertex_alpha, float2 uv2, float2 uv3, float outline_width, float2 outline_range, float outline_depth, out float3 Position) {
    float3 axis_x = transpose(UNITY_MATRIX_M)[0].xyz;
    float3 axis_y = transpose(UNITY_MATRIX_M)[1].xyz;
    float3 axis_z = transpose(UNITY_MATRIX_M)[2].xyz;
    float3x3 view = (float3x3)UNITY_MATRIX_V;
    float3 to_camera = -mul(transpose(UNITY_MATRIX_V)[3].xyz, view) - transpose(UNITY_MATRIX_M)[3].xyz;
    bool is_flat = UNITY_MATRIX_P[3][3] > 0.5;
    float4 eye = float4(unplaced(is_flat ? view[2] : to_camera, axis_x, axis_y, axis_z), is_flat ? 0.0 : 1.0);
    float3 baked_result = outline_vertex(position, normal, normalize(tangent), normalize(bitangent), eye, unplaced(UNITY_MATRIX_V[0].xyz, axis_x, axis_y, axis_z), unplaced(UNITY_MATRIX_V[1].xyz, axis_x, axis_y, axis_z), unplaced(UNITY_MATRIX_V[2].xyz, axis_x, axis_y, axis_z), float4(1.0 / abs(float2(UNITY_MATRIX_P[0][0], UNITY_MATRIX_P[1][1])), _ProjectionParams.yz), float3(uv2.x, uv2.y, uv3.x), vertex_alpha, BAKED_OUTLINE_HEIGHT, outline_width, outline_range, outline_depth);
    Position = baked_result;
}

// Custom Function node. Name: Bakehouse_toon_mesh_outline_f26d_Surface
// Inputs, in this order:
//   uv                 Vector 2   UV, channel UV0
//   outline_color      Vector 3   Linear. Start with float3(0.02, 0.012, 0.015).
//   outline_tint       Float      How much of the surface's own colour is added to the line's. Start with 0.0.
//   tint               Vector 3   Multiplies the colour map. Start with float3(1.0, 1.0, 1.0).
//   color_map          Texture 2D Your own color map
// Outputs, in this order:
//   BaseColor          Vector 3   Base Color
//   Alpha              Float      Alpha, with an Alpha Clip Threshold of 0.5
void Bakehouse_toon_mesh_outline_f26d_Surface_float(float2 uv, float3 outline_color, float outline_tint, float3 tint, UnityTexture2D color_map, out float3 BaseColor, out float Alpha) {
    float3 baked_color;
    float baked_alpha;
    plain_outline(float2(uv.x, 1.0 - uv.y), ddx(uv) * float2(1.0, -1.0), ddy(uv) * float2(1.0, -1.0), outline_color, outline_tint, tint, color_map.tex, color_map.samplerstate, baked_color, baked_alpha);
    BaseColor = baked_color;
    Alpha = baked_alpha;
}
#endif

#undef BAKED_OUTLINE_HEIGHT
#undef bakehouse_size
#undef bakehouse_texel
#undef bakehouse_sample
#undef bakehouse_sample_grad
#undef outline_direction
#undef outline_size
#undef outline_vertex
#undef plain_outline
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
