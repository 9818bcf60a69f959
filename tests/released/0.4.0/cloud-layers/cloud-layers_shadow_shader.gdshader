// Made by Bakehouse. Baking again overwrites this file.
// Godot 4.4 or later.
shader_type spatial;
render_mode cull_disabled, unshaded, blend_mul, fog_disabled;

const float BAKED_LAYER_LOW_ALTITUDE = 1500.0;
const float BAKED_LAYER_LOW_HORIZON = 5.0;
const float BAKED_LAYER_LOW_TILE = 9000.0;
const float BAKED_LAYER_LOW_HASTE = 1.0;
const float BAKED_LAYER_LOW_SOFTNESS = 0.3;
const float BAKED_LAYER_LOW_OPACITY = 1.0;
const float BAKED_LAYER_LOW_BODY = 1.0;
const float BAKED_LAYER_LOW_DETAIL = 0.17;
const float BAKED_LAYER_MIDDLE_ALTITUDE = 4000.0;
const float BAKED_LAYER_MIDDLE_HORIZON = 9.0;
const float BAKED_LAYER_MIDDLE_TILE = 16000.0;
const float BAKED_LAYER_MIDDLE_HASTE = 1.4095778;
const float BAKED_LAYER_MIDDLE_SOFTNESS = 1.9;
const float BAKED_LAYER_MIDDLE_OPACITY = 0.75;
const float BAKED_LAYER_MIDDLE_BODY = 0.25;
const float BAKED_LAYER_MIDDLE_DETAIL = 0.15;
const float BAKED_LAYER_HIGH_ALTITUDE = 9000.0;
const float BAKED_LAYER_HIGH_HORIZON = 9.0;
const float BAKED_LAYER_HIGH_TILE = 54000.0;
const float BAKED_LAYER_HIGH_HASTE = 1.872203;
const float BAKED_LAYER_HIGH_SOFTNESS = 3.2;
const float BAKED_LAYER_HIGH_OPACITY = 0.5;
const float BAKED_LAYER_HIGH_BODY = 0.0;
const float BAKED_LAYER_HIGH_DETAIL = 0.15;
const vec3 BAKED_AXES_X = vec3(1.0, 0.0, 0.0);
const vec3 BAKED_AXES_Y = vec3(0.0, 0.0, -1.0);
const vec3 BAKED_AXES_Z = vec3(0.0, 1.0, 0.0);
const float BAKED_UNITS_PER_METRE = 1.0;

vec3 in_world(vec3 p_point, vec3 p_placement_x, vec3 p_placement_y, vec3 p_placement_z, vec3 p_placement_origin) {
    vec3 v1 = p_placement_origin + p_placement_x * p_point.x + p_placement_y * p_point.y;
    return v1 + p_placement_z * p_point.z;
}

// From the mesh's axes to Z up.
vec3 to_blender_axes(vec3 p_vector, vec3 p_axes_x, vec3 p_axes_y, vec3 p_axes_z) {
    vec3 v1 = vec3(dot(p_vector, p_axes_x), dot(p_vector, p_axes_y), dot(p_vector, p_axes_z));
    return v1;
}

// In altitudes, along a ray whose elevation has this sine.
float layer_distance(float p_height, float p_horizon) {
    float v1 = p_horizon * p_horizon;
    float v2 = max(p_height, 0.0) * (v1 - 1.0) * 0.5;
    return v1 / (sqrt(v2 * v2 + v1) + v2);
}

// What the dome's UVs hold: where a ray from the origin meets the layer, in tiles.
vec2 layer_uv(vec3 p_ray, float p_layer_altitude, float p_layer_horizon, float p_layer_tile, float p_layer_haste, float p_layer_softness, float p_layer_opacity, float p_layer_body, float p_layer_detail) {
    float result1 = layer_distance(p_ray.z, p_layer_horizon);
    vec2 v2 = vec2(p_ray.x, -p_ray.y) * (result1 * p_layer_altitude / p_layer_tile);
    return v2;
}

// From the dome's UV, which is right for a viewer at the origin.
void layer_spot(vec2 p_uv, vec3 p_viewer, vec3 p_ray, float p_pixel_angle, float p_layer_altitude, float p_layer_horizon, float p_layer_tile, float p_layer_haste, float p_layer_softness, float p_layer_opacity, float p_layer_body, float p_layer_detail, out vec2 out_uv, out vec2 out_rounder, out vec2 out_along, out vec2 out_across) {
    vec2 v1 = vec2(p_viewer.x, -p_viewer.y) / p_layer_tile;
    float result2 = layer_distance(p_ray.z, p_layer_horizon * (1.0 - 0.45 * p_layer_body));
    float result3 = layer_distance(p_ray.z, p_layer_horizon);
    vec2 v4 = vec2(p_ray.x + 0.000001, -p_ray.y);
    vec2 v5 = v4 / max(sqrt(dot(v4, v4)), 0.000000000001) * (p_pixel_angle * result3 * p_layer_altitude / p_layer_tile);
    out_uv = p_uv + v1;
    out_rounder = p_uv * (result2 / result3) + v1;
    out_along = v5 * (result3 / (1.0 + result3 / p_layer_horizon));
    out_across = vec2(-v5.y, v5.x);
}

// The shapes, and the same again as their detail.
void blown_noise(sampler2D p_noise, vec2 p_spot_uv, vec2 p_spot_rounder, vec2 p_spot_along, vec2 p_spot_across, float p_layer_altitude, float p_layer_horizon, float p_layer_tile, float p_layer_haste, float p_layer_softness, float p_layer_opacity, float p_layer_body, float p_layer_detail, vec2 p_wind, float p_time, float p_toon, out float out_shape, out float out_plain, out vec2 out_slope) {
    vec2 v1 = vec2(p_wind.x, -p_wind.y) * (p_time * p_layer_haste / p_layer_tile);
    vec4 v2 = textureGrad(p_noise, p_spot_uv - (v1 - floor(v1)), p_spot_along, p_spot_across);
    vec2 v3 = v1 * 3.44;
    vec4 v4 = textureGrad(p_noise, p_spot_rounder * 4.3 - (v3 - floor(v3)), p_spot_along * 4.3, p_spot_across * 4.3);
    vec4 v5 = mix(vec4(1.0, 2.6, 2.6, 0.35), vec4(1.0, 0.9, 0.9, 0.65), p_toon);
    vec4 v6 = (v2 - 0.5 + (v4 - 0.5) * (v5 * p_layer_detail)) / sqrt(1.0 + p_layer_detail * p_layer_detail);
    out_shape = v6.x * 6.0;
    out_plain = v6.w * 6.0;
    out_slope = vec2(v6.y, v6.z) * 8.0;
}

// Two reads of each layer.
void read_layers(vec2 p_spot_low_uv, vec2 p_spot_low_rounder, vec2 p_spot_low_along, vec2 p_spot_low_across, vec2 p_spot_middle_uv, vec2 p_spot_middle_rounder, vec2 p_spot_middle_along, vec2 p_spot_middle_across, vec2 p_spot_high_uv, vec2 p_spot_high_rounder, vec2 p_spot_high_along, vec2 p_spot_high_across, vec3 p_direction, float p_time, float p_toon, vec2 p_wind, float p_layer_low_altitude, float p_layer_low_horizon, float p_layer_low_tile, float p_layer_low_haste, float p_layer_low_softness, float p_layer_low_opacity, float p_layer_low_body, float p_layer_low_detail, float p_layer_middle_altitude, float p_layer_middle_horizon, float p_layer_middle_tile, float p_layer_middle_haste, float p_layer_middle_softness, float p_layer_middle_opacity, float p_layer_middle_body, float p_layer_middle_detail, float p_layer_high_altitude, float p_layer_high_horizon, float p_layer_high_tile, float p_layer_high_haste, float p_layer_high_softness, float p_layer_high_opacity, float p_layer_high_body, float p_layer_high_detail, vec3 p_axes_x, vec3 p_axes_y, vec3 p_axes_z, sampler2D p_low_map, sampler2D p_middle_map, sampler2D p_high_map, out float out_low_shape, out float out_low_plain, out vec2 out_low_slope, out float out_middle_shape, out float out_middle_plain, out vec2 out_middle_slope, out float out_high_shape, out float out_high_plain, out vec2 out_high_slope) {
    float shape1;
    float plain2;
    vec2 slope3;
    blown_noise(p_low_map, p_spot_low_uv, p_spot_low_rounder, p_spot_low_along, p_spot_low_across, p_layer_low_altitude, p_layer_low_horizon, p_layer_low_tile, p_layer_low_haste, p_layer_low_softness, p_layer_low_opacity, p_layer_low_body, p_layer_low_detail, p_wind, p_time, p_toon, shape1, plain2, slope3);
    float shape4;
    float plain5;
    vec2 slope6;
    blown_noise(p_middle_map, p_spot_middle_uv, p_spot_middle_rounder, p_spot_middle_along, p_spot_middle_across, p_layer_middle_altitude, p_layer_middle_horizon, p_layer_middle_tile, p_layer_middle_haste, p_layer_middle_softness, p_layer_middle_opacity, p_layer_middle_body, p_layer_middle_detail, p_wind, p_time, p_toon, shape4, plain5, slope6);
    float shape7;
    float plain8;
    vec2 slope9;
    blown_noise(p_high_map, p_spot_high_uv, p_spot_high_rounder, p_spot_high_along, p_spot_high_across, p_layer_high_altitude, p_layer_high_horizon, p_layer_high_tile, p_layer_high_haste, p_layer_high_softness, p_layer_high_opacity, p_layer_high_body, p_layer_high_detail, p_wind, p_time, p_toon, shape7, plain8, slope9);
    out_low_shape = shape1;
    out_low_plain = plain2;
    out_low_slope = slope3;
    out_middle_shape = shape4;
    out_middle_plain = plain5;
    out_middle_slope = slope6;
    out_high_shape = shape7;
    out_high_plain = plain8;
    out_high_slope = slope9;
}

// How far inside a cloud's edge this is, in deviations. It is above 0 on the share `cover` of the sky.
float cloud_depth(float p_noise_shape, float p_noise_plain, vec2 p_noise_slope, float p_layer_altitude, float p_layer_horizon, float p_layer_tile, float p_layer_haste, float p_layer_softness, float p_layer_opacity, float p_layer_body, float p_layer_detail, float p_cover, float p_toon) {
    float v1 = mix(p_noise_shape, p_noise_plain, p_toon * min(p_layer_body * 3.0, 0.75));
    float v2 = log2(max(1.0 - p_cover, 0.000000001) / max(p_cover, 0.000000001));
    return v1 - v2 * 0.41;
}

// The share of the light that a layer stops. `fraying` widens the edge.
float cloud_alpha(float p_depth, float p_layer_altitude, float p_layer_horizon, float p_layer_tile, float p_layer_haste, float p_layer_softness, float p_layer_opacity, float p_layer_body, float p_layer_detail, float p_toon, float p_fraying) {
    float v1 = p_layer_softness * p_fraying * (1.0 - p_toon * (0.3 + 0.56 * p_layer_body));
    float v2 = min(max((p_depth / v1 - (-0.3)) / 1.0, 0.0), 1.0);
    float v3 = v2 * v2 * (3.0 - 2.0 * v2) * p_layer_opacity * (1.0 - 0.3 * p_toon * (1.0 - p_layer_body));
    return v3;
}

// The share of the sun that reaches a point of the world: what the dome shows from there, towards the sun.
float cloud_sunlight(vec3 p_point, vec3 p_to_sun, float p_time, vec3 p_cover, float p_toon, vec2 p_wind, float p_layer_low_altitude, float p_layer_low_horizon, float p_layer_low_tile, float p_layer_low_haste, float p_layer_low_softness, float p_layer_low_opacity, float p_layer_low_body, float p_layer_low_detail, float p_layer_middle_altitude, float p_layer_middle_horizon, float p_layer_middle_tile, float p_layer_middle_haste, float p_layer_middle_softness, float p_layer_middle_opacity, float p_layer_middle_body, float p_layer_middle_detail, float p_layer_high_altitude, float p_layer_high_horizon, float p_layer_high_tile, float p_layer_high_haste, float p_layer_high_softness, float p_layer_high_opacity, float p_layer_high_body, float p_layer_high_detail, vec3 p_axes_x, vec3 p_axes_y, vec3 p_axes_z, float p_units_per_metre, sampler2D p_low_map, sampler2D p_middle_map, sampler2D p_high_map) {
    vec3 result1 = to_blender_axes(p_to_sun, p_axes_x, p_axes_y, p_axes_z);
    vec3 v2 = result1 / max(sqrt(dot(result1, result1)), 0.000000000001);
    vec2 result3 = layer_uv(v2, p_layer_low_altitude, p_layer_low_horizon, p_layer_low_tile, p_layer_low_haste, p_layer_low_softness, p_layer_low_opacity, p_layer_low_body, p_layer_low_detail);
    vec3 result4 = to_blender_axes(p_point, p_axes_x, p_axes_y, p_axes_z);
    vec3 v5 = result4 / p_units_per_metre;
    vec3 v6 = v5 - v2 * (v5.z / max(v2.z, 0.05));
    vec2 uv7;
    vec2 rounder8;
    vec2 along9;
    vec2 across10;
    layer_spot(result3, v6, v2, 0.009, p_layer_low_altitude, p_layer_low_horizon, p_layer_low_tile, p_layer_low_haste, p_layer_low_softness, p_layer_low_opacity, p_layer_low_body, p_layer_low_detail, uv7, rounder8, along9, across10);
    vec2 result11 = layer_uv(v2, p_layer_middle_altitude, p_layer_middle_horizon, p_layer_middle_tile, p_layer_middle_haste, p_layer_middle_softness, p_layer_middle_opacity, p_layer_middle_body, p_layer_middle_detail);
    vec2 uv12;
    vec2 rounder13;
    vec2 along14;
    vec2 across15;
    layer_spot(result11, v6, v2, 0.009, p_layer_middle_altitude, p_layer_middle_horizon, p_layer_middle_tile, p_layer_middle_haste, p_layer_middle_softness, p_layer_middle_opacity, p_layer_middle_body, p_layer_middle_detail, uv12, rounder13, along14, across15);
    vec2 result16 = layer_uv(v2, p_layer_high_altitude, p_layer_high_horizon, p_layer_high_tile, p_layer_high_haste, p_layer_high_softness, p_layer_high_opacity, p_layer_high_body, p_layer_high_detail);
    vec2 uv17;
    vec2 rounder18;
    vec2 along19;
    vec2 across20;
    layer_spot(result16, v6, v2, 0.009, p_layer_high_altitude, p_layer_high_horizon, p_layer_high_tile, p_layer_high_haste, p_layer_high_softness, p_layer_high_opacity, p_layer_high_body, p_layer_high_detail, uv17, rounder18, along19, across20);
    float low_shape21;
    float low_plain22;
    vec2 low_slope23;
    float middle_shape24;
    float middle_plain25;
    vec2 middle_slope26;
    float high_shape27;
    float high_plain28;
    vec2 high_slope29;
    read_layers(uv7, rounder8, along9, across10, uv12, rounder13, along14, across15, uv17, rounder18, along19, across20, p_to_sun, p_time, p_toon, p_wind, p_layer_low_altitude, p_layer_low_horizon, p_layer_low_tile, p_layer_low_haste, p_layer_low_softness, p_layer_low_opacity, p_layer_low_body, p_layer_low_detail, p_layer_middle_altitude, p_layer_middle_horizon, p_layer_middle_tile, p_layer_middle_haste, p_layer_middle_softness, p_layer_middle_opacity, p_layer_middle_body, p_layer_middle_detail, p_layer_high_altitude, p_layer_high_horizon, p_layer_high_tile, p_layer_high_haste, p_layer_high_softness, p_layer_high_opacity, p_layer_high_body, p_layer_high_detail, p_axes_x, p_axes_y, p_axes_z, p_low_map, p_middle_map, p_high_map, low_shape21, low_plain22, low_slope23, middle_shape24, middle_plain25, middle_slope26, high_shape27, high_plain28, high_slope29);
    float result30 = cloud_depth(low_shape21, low_plain22, low_slope23, p_layer_low_altitude, p_layer_low_horizon, p_layer_low_tile, p_layer_low_haste, p_layer_low_softness, p_layer_low_opacity, p_layer_low_body, p_layer_low_detail, p_cover.x, p_toon);
    float result31 = cloud_alpha(result30, p_layer_low_altitude, p_layer_low_horizon, p_layer_low_tile, p_layer_low_haste, p_layer_low_softness, p_layer_low_opacity, p_layer_low_body, p_layer_low_detail, p_toon, 1.3);
    float result32 = cloud_depth(middle_shape24, middle_plain25, middle_slope26, p_layer_middle_altitude, p_layer_middle_horizon, p_layer_middle_tile, p_layer_middle_haste, p_layer_middle_softness, p_layer_middle_opacity, p_layer_middle_body, p_layer_middle_detail, p_cover.y, p_toon);
    float result33 = cloud_alpha(result32, p_layer_middle_altitude, p_layer_middle_horizon, p_layer_middle_tile, p_layer_middle_haste, p_layer_middle_softness, p_layer_middle_opacity, p_layer_middle_body, p_layer_middle_detail, p_toon, 1.3);
    float result34 = cloud_depth(high_shape27, high_plain28, high_slope29, p_layer_high_altitude, p_layer_high_horizon, p_layer_high_tile, p_layer_high_haste, p_layer_high_softness, p_layer_high_opacity, p_layer_high_body, p_layer_high_detail, p_cover.z, p_toon);
    float result35 = cloud_alpha(result34, p_layer_high_altitude, p_layer_high_horizon, p_layer_high_tile, p_layer_high_haste, p_layer_high_softness, p_layer_high_opacity, p_layer_high_body, p_layer_high_detail, p_toon, 1.3);
    return (1.0 - result31) * (1.0 - result33) * (1.0 - result35);
}

// Darkens what it is drawn over, wherever a cloud hides the sun.
void cloud_shadow(vec3 p_position, vec3 p_placement_x, vec3 p_placement_y, vec3 p_placement_z, vec3 p_placement_origin, vec3 p_to_light, float p_time, vec3 p_cover, float p_toon, vec2 p_wind, vec3 p_shadow_tint, float p_layer_low_altitude, float p_layer_low_horizon, float p_layer_low_tile, float p_layer_low_haste, float p_layer_low_softness, float p_layer_low_opacity, float p_layer_low_body, float p_layer_low_detail, float p_layer_middle_altitude, float p_layer_middle_horizon, float p_layer_middle_tile, float p_layer_middle_haste, float p_layer_middle_softness, float p_layer_middle_opacity, float p_layer_middle_body, float p_layer_middle_detail, float p_layer_high_altitude, float p_layer_high_horizon, float p_layer_high_tile, float p_layer_high_haste, float p_layer_high_softness, float p_layer_high_opacity, float p_layer_high_body, float p_layer_high_detail, vec3 p_axes_x, vec3 p_axes_y, vec3 p_axes_z, float p_units_per_metre, sampler2D p_low_map, sampler2D p_middle_map, sampler2D p_high_map, out vec3 out_color, out float out_alpha) {
    vec3 result1 = in_world(p_position, p_placement_x, p_placement_y, p_placement_z, p_placement_origin);
    vec3 v2 = p_placement_x * p_to_light.x + p_placement_y * p_to_light.y + p_placement_z * p_to_light.z;
    float result3 = cloud_sunlight(result1, v2, p_time, p_cover, p_toon, p_wind, p_layer_low_altitude, p_layer_low_horizon, p_layer_low_tile, p_layer_low_haste, p_layer_low_softness, p_layer_low_opacity, p_layer_low_body, p_layer_low_detail, p_layer_middle_altitude, p_layer_middle_horizon, p_layer_middle_tile, p_layer_middle_haste, p_layer_middle_softness, p_layer_middle_opacity, p_layer_middle_body, p_layer_middle_detail, p_layer_high_altitude, p_layer_high_horizon, p_layer_high_tile, p_layer_high_haste, p_layer_high_softness, p_layer_high_opacity, p_layer_high_body, p_layer_high_detail, p_axes_x, p_axes_y, p_axes_z, p_units_per_metre, p_low_map, p_middle_map, p_high_map);
    out_color = mix(p_shadow_tint, vec3(1.0, 1.0, 1.0), result3);
    out_alpha = 1.0;
}

// The Compatibility renderer takes its albedo and emission in sRGB.
vec3 srgb_if(bool wanted, vec3 value) {
    vec3 curve = 1.055 * pow(max(value, 0.0), vec3(1.0 / 2.4)) - 0.055;
    return wanted ? mix(value * 12.92, curve, step(0.0031308, value)) : value;
}

// The shader's time is TIME * time_scale + time_offset. To drive it yourself, set the scale to 0.
uniform float time_scale = 1.0;
uniform float time_offset = 0.0;
// In the world, towards the sun.
uniform vec3 sun_direction = vec3(0.5, 0.7, 0.5);
// The share of the sky that the low, the middle and the high layer cover.
uniform vec3 cover = vec3(0.36, 0.1, 0.3);
// From 0 for realistic to 1 for painted.
uniform float toon = 0.0;
// In m/s at the low layer, along Blender's X and Y.
uniform vec2 wind = vec2(15.0, 0.0);
// What is left of the ground's colour under a thick cloud.
uniform vec3 shadow_tint = vec3(0.3, 0.36, 0.48);
uniform sampler2D low_map : filter_linear_mipmap, repeat_enable;
uniform sampler2D middle_map : filter_linear_mipmap, repeat_enable;
uniform sampler2D high_map : filter_linear_mipmap, repeat_enable;

varying vec3 mesh_position;
varying flat vec4 mesh_eye;

void vertex() {
    mat4 view_to_mesh = inverse(VIEW_MATRIX * MODEL_MATRIX);
    mesh_eye = PROJECTION_MATRIX[3][3] > 0.5 ? view_to_mesh[2] : view_to_mesh[3];
    float seconds = TIME * time_scale + time_offset;
    mesh_position = VERTEX;
}

void fragment() {
    mat4 mesh_to_view = VIEW_MATRIX * MODEL_MATRIX;
    float seconds = TIME * time_scale + time_offset;
    // On a mirrored node, Godot takes front faces for back faces, and turns their normals round.
    float sides = sign(determinant(mat3(MODEL_MATRIX)));
    vec3 baked_color;
    float baked_alpha;
    cloud_shadow(mesh_position, MODEL_MATRIX[0].xyz, MODEL_MATRIX[1].xyz, MODEL_MATRIX[2].xyz, MODEL_MATRIX[3].xyz, normalize(inverse(mat3(MODEL_MATRIX)) * sun_direction), seconds, cover, toon, wind, shadow_tint, BAKED_LAYER_LOW_ALTITUDE, BAKED_LAYER_LOW_HORIZON, BAKED_LAYER_LOW_TILE, BAKED_LAYER_LOW_HASTE, BAKED_LAYER_LOW_SOFTNESS, BAKED_LAYER_LOW_OPACITY, BAKED_LAYER_LOW_BODY, BAKED_LAYER_LOW_DETAIL, BAKED_LAYER_MIDDLE_ALTITUDE, BAKED_LAYER_MIDDLE_HORIZON, BAKED_LAYER_MIDDLE_TILE, BAKED_LAYER_MIDDLE_HASTE, BAKED_LAYER_MIDDLE_SOFTNESS, BAKED_LAYER_MIDDLE_OPACITY, BAKED_LAYER_MIDDLE_BODY, BAKED_LAYER_MIDDLE_DETAIL, BAKED_LAYER_HIGH_ALTITUDE, BAKED_LAYER_HIGH_HORIZON, BAKED_LAYER_HIGH_TILE, BAKED_LAYER_HIGH_HASTE, BAKED_LAYER_HIGH_SOFTNESS, BAKED_LAYER_HIGH_OPACITY, BAKED_LAYER_HIGH_BODY, BAKED_LAYER_HIGH_DETAIL, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_UNITS_PER_METRE, low_map, middle_map, high_map, baked_color, baked_alpha);
    ALBEDO = srgb_if(OUTPUT_IS_SRGB, baked_color);
}
