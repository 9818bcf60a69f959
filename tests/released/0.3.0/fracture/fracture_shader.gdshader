// Made by Bakehouse. Baking again overwrites this file.
// Godot 4.4 or later.
shader_type spatial;
// Lit as a StandardMaterial3D is, so that nothing shows at a switch from one.
render_mode cull_disabled, diffuse_burley, specular_schlick_ggx;

const float BAKED_FRAME_RATE = 24.0;
const float BAKED_DURATION = 0.20833333;
const float BAKED_SHARD_COUNT = 4.0;

// A loop pauses at each end.
float shown_frame(float p_time, float p_playhead, float p_looping, float p_frame_rate, float p_duration) {
    float v1 = p_duration + 2.0;
    float v2 = p_time / v1;
    float v3 = (float(0.5 < p_looping) > 0.5 ? (v2 - floor(v2)) * v1 - 1.0 : p_playhead);
    return v3 * p_frame_rate;
}

// Rows 0 and 1 of a frame hold its values, and rows 2 and 3 what their rounding left over.
void shard_frame(float p_shard, float p_frame, float p_shard_count, sampler2D p_transforms_map, out vec4 out_move, out vec4 out_turn) {
    float v1 = vec2(textureSize(p_transforms_map, 0)).x / p_shard_count + 0.5;
    float v2 = floor(v1);
    float v3 = (p_frame - floor((p_frame + 0.5) / v2) * v2) * p_shard_count + floor(p_shard + 0.5);
    vec2 v4 = vec2(v3, floor((p_frame + 0.5) / v2) * 4.0);
    vec4 v5 = texelFetch(p_transforms_map, clamp(ivec2(v4 + vec2(0.0, 0.0)), ivec2(0), textureSize(p_transforms_map, 0) - ivec2(1)), 0);
    vec4 v6 = texelFetch(p_transforms_map, clamp(ivec2(v4 + vec2(0.0, 2.0)), ivec2(0), textureSize(p_transforms_map, 0) - ivec2(1)), 0);
    vec4 v7 = texelFetch(p_transforms_map, clamp(ivec2(v4 + vec2(0.0, 1.0)), ivec2(0), textureSize(p_transforms_map, 0) - ivec2(1)), 0);
    vec4 v8 = texelFetch(p_transforms_map, clamp(ivec2(v4 + vec2(0.0, 3.0)), ivec2(0), textureSize(p_transforms_map, 0) - ivec2(1)), 0);
    out_move = v5 + v6 / 1024.0;
    out_turn = v7 + v8 / 1024.0;
}

// Between two frames, it moves along a line and turns along an arc. The texture's size tells how many it has.
void shard_pose(float p_shard, float p_frame, float p_shard_count, sampler2D p_transforms_map, out vec3 out_offset, out vec4 out_rotation, out float out_scale, out float out_parted) {
    float v1 = vec2(textureSize(p_transforms_map, 0)).x / p_shard_count + 0.5;
    float v2 = floor(v1) * floor(vec2(textureSize(p_transforms_map, 0)).y / 4.0 + 0.5);
    float v3 = v2 - 1.0;
    float v4 = min(max(p_frame, 0.0), v3);
    vec4 move5;
    vec4 turn6;
    shard_frame(p_shard, floor(v4), p_shard_count, p_transforms_map, move5, turn6);
    vec4 move7;
    vec4 turn8;
    shard_frame(p_shard, min(floor(v4) + 1.0, v3), p_shard_count, p_transforms_map, move7, turn8);
    float v9 = v4 - floor(v4);
    vec4 v10 = mix(move5, move7, v9);
    float v11 = max(sqrt(dot(turn8, turn8)), 0.000000001);
    vec4 v12 = turn8 / v11 * (float(dot(turn6, turn8) < 0.0) > 0.5 ? -1.0 : 1.0);
    float v13 = max(sqrt(dot(turn6, turn6)), 0.000000001);
    vec4 v14 = turn6 / v13;
    float v15 = atan(sqrt(dot(v12 - v14, v12 - v14)), max(sqrt(dot(v12 + v14, v12 + v14)), 0.000000001));
    float v16 = 2.0 * v15;
    vec4 v17 = (float(v16 < 0.05) > 0.5 ? mix(v14, v12, v9) : v14 * sin((1.0 - v9) * v16) + v12 * sin(v9 * v16));
    out_offset = v10.xyz;
    out_rotation = v17 / max(sqrt(dot(v17, v17)), 0.000000001);
    out_scale = mix(v13, v11, v9);
    out_parted = v10.w;
}

// What a quaternion adds to a vector. For no rotation that is exactly nothing, so joined shards stay watertight.
vec3 turning_step(vec3 p_vector, vec4 p_rotation) {
    vec3 v1 = cross(p_rotation.xyz, p_vector) * 2.0;
    return v1 * p_rotation.w + cross(p_rotation.xyz, v1);
}

// Until a shard parts, it has the unbroken surface's normals, and its cracks are sealed.
void shard_moved(vec3 p_vertex_position, vec3 p_vertex_normal, vec3 p_vertex_tangent, vec3 p_pivot, vec3 p_whole_normal, vec3 p_seal, vec3 p_pose_offset, vec4 p_pose_rotation, float p_pose_scale, float p_pose_parted, out vec3 out_position, out vec3 out_normal, out vec3 out_tangent) {
    vec3 v1 = p_vertex_position + p_seal * (1.0 - p_pose_parted);
    vec3 v2 = v1 - p_pivot;
    vec3 result3 = turning_step(v2, p_pose_rotation);
    vec3 v4 = v2 * (p_pose_scale - 1.0) + result3 * p_pose_scale + p_pose_offset;
    vec3 v5 = mix(p_whole_normal, p_vertex_normal, p_pose_parted);
    vec3 v6 = v5 / max(sqrt(dot(v5, v5)), 0.000000000001);
    vec3 result7 = turning_step(v6, p_pose_rotation);
    vec3 result8 = turning_step(p_vertex_tangent, p_pose_rotation);
    out_position = v1 + v4;
    out_normal = v6 + result7;
    out_tangent = p_vertex_tangent + result8;
}

// Moves each shard by its column of the transform texture.
void shard_vertex(vec3 p_position, vec3 p_normal, vec3 p_tangent, vec3 p_pivot, float p_shard, vec3 p_whole_normal, vec3 p_seal, float p_time, float p_playhead, float p_looping, float p_frame_rate, float p_duration, float p_shard_count, sampler2D p_transforms_map, out vec3 out_position, out vec3 out_normal, out vec3 out_tangent) {
    float result1 = shown_frame(p_time, p_playhead, p_looping, p_frame_rate, p_duration);
    vec3 offset2;
    vec4 rotation3;
    float scale4;
    float parted5;
    shard_pose(p_shard, result1, p_shard_count, p_transforms_map, offset2, rotation3, scale4, parted5);
    vec3 position6;
    vec3 normal7;
    vec3 tangent8;
    shard_moved(p_position, p_normal, p_tangent, p_pivot, p_whole_normal, p_seal, offset2, rotation3, scale4, parted5, position6, normal7, tangent8);
    out_position = position6;
    out_normal = normal7;
    out_tangent = tangent8;
}

// A plain cut-out surface, for trying the wind out. Give each of the mesh's materials its own map.
void foliage_surface(vec3 p_position, vec3 p_normal, vec2 p_uv, vec2 p_uv_dx, vec2 p_uv_dy, vec3 p_vertex_color, vec3 p_tint, float p_vertex_tint, float p_roughness, float p_translucency, sampler2D p_color_map, out vec3 out_color, out float out_alpha, out vec3 out_normal, out vec3 out_point, out float out_occlusion, out float out_sunlight, out float out_roughness, out float out_metallic, out float out_translucency, out vec3 out_emission) {
    vec4 v1 = textureGrad(p_color_map, p_uv, p_uv_dx, p_uv_dy);
    vec3 v2 = v1.xyz * p_tint * mix(vec3(1.0, 1.0, 1.0), p_vertex_color, p_vertex_tint);
    out_color = v2;
    out_alpha = v1.w;
    out_normal = p_normal;
    out_point = p_position;
    out_occlusion = 1.0;
    out_sunlight = 1.0;
    out_roughness = p_roughness;
    out_metallic = 0.0;
    out_translucency = p_translucency;
    out_emission = vec3(0.0, 0.0, 0.0);
}

// The Compatibility renderer does not decode colour maps, and takes its albedo and emission in sRGB.
vec3 srgb_if(bool wanted, vec3 value) {
    vec3 curve = 1.055 * pow(max(value, 0.0), vec3(1.0 / 2.4)) - 0.055;
    return wanted ? mix(value * 12.92, curve, step(0.0031308, value)) : value;
}

vec3 linear_if(bool wanted, vec3 value) {
    vec3 curve = pow((max(value, 0.0) + 0.055) / 1.055, vec3(2.4));
    return wanted ? mix(value / 12.92, curve, step(0.04045, value)) : value;
}

// How much occlusion darkens direct light too.
uniform float sun_occlusion : hint_range(0.0, 1.0) = 0.7;
// The shader's time is TIME * time_scale + time_offset. To drive it yourself, set the scale to 0.
uniform float time_scale = 1.0;
uniform float time_offset = 0.0;
// The UVs of the source's material: each coordinate is a dot product with (UV, UV2), plus the offset.
uniform vec4 source_u = vec4(1.0, 0.0, 0.0, 0.0);
uniform vec4 source_v = vec4(0.0, 1.0, 0.0, 0.0);
uniform vec2 source_offset = vec2(0.0);
// Seconds since the first frame, at which it is whole. It stays at the last.
uniform float playhead = 0.0;
// 1 to play it over and over by the engine's clock, in place of the playhead.
uniform float looping = 0.0;
// Multiplies the colour map.
uniform vec3 tint = vec3(1.0, 1.0, 1.0);
// 1 to multiply by the vertex colour too.
uniform float vertex_tint = 0.0;
// Of the surface.
uniform float roughness = 0.8;
// How much light comes through from behind.
uniform float translucency = 0.0;
uniform sampler2D transforms_map : filter_nearest, repeat_disable;
uniform sampler2D color_map : source_color, hint_default_white, filter_linear_mipmap, repeat_enable;

varying vec3 mesh_position;
varying flat vec4 mesh_eye;

void vertex() {
    mat4 view_to_mesh = inverse(VIEW_MATRIX * MODEL_MATRIX);
    mesh_eye = PROJECTION_MATRIX[3][3] > 0.5 ? view_to_mesh[2] : view_to_mesh[3];
    float seconds = TIME * time_scale + time_offset;
    vec3 baked_position;
    vec3 baked_normal;
    vec3 baked_tangent;
    shard_vertex(VERTEX, NORMAL, TANGENT, vec3(CUSTOM0.xy.x, CUSTOM0.xy.y, CUSTOM0.zw.x), float(CUSTOM0.zw.y), vec3(CUSTOM1.xy.x, CUSTOM1.xy.y, CUSTOM1.zw.x), vec3(CUSTOM1.zw.y, CUSTOM2.xy.x, CUSTOM2.xy.y), seconds, playhead, looping, BAKED_FRAME_RATE, BAKED_DURATION, BAKED_SHARD_COUNT, transforms_map, baked_position, baked_normal, baked_tangent);
    float handedness = dot(cross(NORMAL, TANGENT), BINORMAL) < 0.0 ? -1.0 : 1.0;
    VERTEX = baked_position;
    NORMAL = baked_normal;
    TANGENT = baked_tangent;
    BINORMAL = cross(NORMAL, TANGENT) * handedness;
    UV = vec2(dot(vec4(UV, UV2), source_u), dot(vec4(UV, UV2), source_v)) + source_offset;
    mesh_position = VERTEX;
}

void fragment() {
    mat4 mesh_to_view = VIEW_MATRIX * MODEL_MATRIX;
    float seconds = TIME * time_scale + time_offset;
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
    foliage_surface(mesh_position, normalize(NORMAL * mat3(mesh_to_view)), UV, dFdx(UV), dFdy(UV), srgb_if(OUTPUT_IS_SRGB, COLOR.rgb), srgb_if(OUTPUT_IS_SRGB, tint), vertex_tint, roughness, translucency, color_map, baked_color, baked_alpha, baked_normal, baked_point, baked_occlusion, baked_sunlight, baked_roughness, baked_metallic, baked_translucency, baked_emission);
    if (baked_alpha < 0.5) {
        discard;
    }
    NORMAL = normalize(transpose(inverse(mat3(mesh_to_view))) * baked_normal);
    // Through the albedo, since AO_LIGHT_AFFECT misses a sun with shadows in the Compatibility renderer.
    float shade = mix(1.0, baked_occlusion, sun_occlusion);
    vec3 albedo = linear_if(OUTPUT_IS_SRGB, baked_color);
    ALBEDO = srgb_if(OUTPUT_IS_SRGB, albedo * shade);
    AO = baked_occlusion / max(shade, 0.001);
    ROUGHNESS = baked_roughness;
    METALLIC = baked_metallic;
    BACKLIGHT = albedo * baked_translucency;
    EMISSION = srgb_if(OUTPUT_IS_SRGB, linear_if(OUTPUT_IS_SRGB, baked_emission));
}
