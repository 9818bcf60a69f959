// Made by Bakehouse. Baking again overwrites this file.
#ifndef BAKEHOUSE_F9B44898FE3D
#define BAKEHOUSE_F9B44898FE3D
const float BAKED_LAYER_LOW_ALTITUDE = 1500.0;
#endif

#ifndef BAKEHOUSE_1AF1ABF288F1
#define BAKEHOUSE_1AF1ABF288F1
const float BAKED_LAYER_LOW_HORIZON = 5.0;
#endif

#ifndef BAKEHOUSE_C6C2B7104B67
#define BAKEHOUSE_C6C2B7104B67
const float BAKED_LAYER_LOW_TILE = 9000.0;
#endif

#ifndef BAKEHOUSE_EA6BBD807F64
#define BAKEHOUSE_EA6BBD807F64
const float BAKED_LAYER_LOW_HASTE = 1.0;
#endif

#ifndef BAKEHOUSE_1FC7D935E07A
#define BAKEHOUSE_1FC7D935E07A
const float BAKED_LAYER_LOW_SOFTNESS = 0.3;
#endif

#ifndef BAKEHOUSE_10752375EE2B
#define BAKEHOUSE_10752375EE2B
const float BAKED_LAYER_LOW_OPACITY = 1.0;
#endif

#ifndef BAKEHOUSE_117E013F7D24
#define BAKEHOUSE_117E013F7D24
const float BAKED_LAYER_LOW_BODY = 1.0;
#endif

#ifndef BAKEHOUSE_2825093A3139
#define BAKEHOUSE_2825093A3139
const float BAKED_LAYER_LOW_DETAIL = 0.17;
#endif

#ifndef BAKEHOUSE_A91A17C56423
#define BAKEHOUSE_A91A17C56423
const float BAKED_LAYER_MIDDLE_ALTITUDE = 4000.0;
#endif

#ifndef BAKEHOUSE_C2A79DD4C327
#define BAKEHOUSE_C2A79DD4C327
const float BAKED_LAYER_MIDDLE_HORIZON = 9.0;
#endif

#ifndef BAKEHOUSE_820C0A835A25
#define BAKEHOUSE_820C0A835A25
const float BAKED_LAYER_MIDDLE_TILE = 16000.0;
#endif

#ifndef BAKEHOUSE_E42FD5FCAA42
#define BAKEHOUSE_E42FD5FCAA42
const float BAKED_LAYER_MIDDLE_HASTE = 1.4095778;
#endif

#ifndef BAKEHOUSE_F5376267C0A8
#define BAKEHOUSE_F5376267C0A8
const float BAKED_LAYER_MIDDLE_SOFTNESS = 1.9;
#endif

#ifndef BAKEHOUSE_4FBE9C88A980
#define BAKEHOUSE_4FBE9C88A980
const float BAKED_LAYER_MIDDLE_OPACITY = 0.75;
#endif

#ifndef BAKEHOUSE_4E2E746A3C8C
#define BAKEHOUSE_4E2E746A3C8C
const float BAKED_LAYER_MIDDLE_BODY = 0.25;
#endif

#ifndef BAKEHOUSE_D62E0BE2194C
#define BAKEHOUSE_D62E0BE2194C
const float BAKED_LAYER_MIDDLE_DETAIL = 0.15;
#endif

#ifndef BAKEHOUSE_D2DECB03EFA2
#define BAKEHOUSE_D2DECB03EFA2
const float BAKED_LAYER_HIGH_ALTITUDE = 9000.0;
#endif

#ifndef BAKEHOUSE_F729AC768ADB
#define BAKEHOUSE_F729AC768ADB
const float BAKED_LAYER_HIGH_HORIZON = 9.0;
#endif

#ifndef BAKEHOUSE_F4B73445C53D
#define BAKEHOUSE_F4B73445C53D
const float BAKED_LAYER_HIGH_TILE = 54000.0;
#endif

#ifndef BAKEHOUSE_E4DE14F04FC3
#define BAKEHOUSE_E4DE14F04FC3
const float BAKED_LAYER_HIGH_HASTE = 1.872203;
#endif

#ifndef BAKEHOUSE_5412B18FF4DF
#define BAKEHOUSE_5412B18FF4DF
const float BAKED_LAYER_HIGH_SOFTNESS = 3.2;
#endif

#ifndef BAKEHOUSE_B93A2B0AB5E2
#define BAKEHOUSE_B93A2B0AB5E2
const float BAKED_LAYER_HIGH_OPACITY = 0.5;
#endif

#ifndef BAKEHOUSE_A8D10990050D
#define BAKEHOUSE_A8D10990050D
const float BAKED_LAYER_HIGH_BODY = 0.0;
#endif

#ifndef BAKEHOUSE_24A58691741F
#define BAKEHOUSE_24A58691741F
const float BAKED_LAYER_HIGH_DETAIL = 0.15;
#endif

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

#ifndef BAKEHOUSE_4945F9BE1E86
#define BAKEHOUSE_4945F9BE1E86
const float BAKED_UNITS_PER_METRE = 1.0;
#endif

#ifndef BAKEHOUSE_33E0B5598AED
#define BAKEHOUSE_33E0B5598AED
// From the mesh's axes to Z up.
vec3 to_blender_axes(vec3 p_vector, vec3 p_axes_x, vec3 p_axes_y, vec3 p_axes_z) {
    vec3 v1 = vec3(dot(p_vector, p_axes_x), dot(p_vector, p_axes_y), dot(p_vector, p_axes_z));
    return v1;
}
#endif

#ifndef BAKEHOUSE_D23E866A13BF
#define BAKEHOUSE_D23E866A13BF
// In altitudes, along a ray whose elevation has this sine.
float layer_distance(float p_height, float p_horizon) {
    float v1 = p_horizon * p_horizon;
    float v2 = max(p_height, 0.0) * (v1 - 1.0) * 0.5;
    return v1 / (sqrt(v2 * v2 + v1) + v2);
}
#endif

#ifndef BAKEHOUSE_F46825454099
#define BAKEHOUSE_F46825454099
// What the dome's UVs hold: where a ray from the origin meets the layer, in tiles.
vec2 layer_uv(vec3 p_ray, float p_layer_altitude, float p_layer_horizon, float p_layer_tile, float p_layer_haste, float p_layer_softness, float p_layer_opacity, float p_layer_body, float p_layer_detail) {
    float result1 = layer_distance(p_ray.z, p_layer_horizon);
    vec2 v2 = vec2(p_ray.x, -p_ray.y) * (result1 * p_layer_altitude / p_layer_tile);
    return v2;
}
#endif

#ifndef BAKEHOUSE_62CD3CB2802F
#define BAKEHOUSE_62CD3CB2802F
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
#endif

#ifndef BAKEHOUSE_28747C42136D
#define BAKEHOUSE_28747C42136D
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
#endif

#ifndef BAKEHOUSE_4DFE79C17DBE
#define BAKEHOUSE_4DFE79C17DBE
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
#endif

#ifndef BAKEHOUSE_8A5E84055ACF
#define BAKEHOUSE_8A5E84055ACF
// How far inside a cloud's edge this is, in deviations. It is above 0 on the share `cover` of the sky.
float cloud_depth(float p_noise_shape, float p_noise_plain, vec2 p_noise_slope, float p_layer_altitude, float p_layer_horizon, float p_layer_tile, float p_layer_haste, float p_layer_softness, float p_layer_opacity, float p_layer_body, float p_layer_detail, float p_cover, float p_toon) {
    float v1 = mix(p_noise_shape, p_noise_plain, p_toon * min(p_layer_body * 3.0, 0.75));
    float v2 = log2(max(1.0 - p_cover, 0.000000001) / max(p_cover, 0.000000001));
    return v1 - v2 * 0.41;
}
#endif

#ifndef BAKEHOUSE_31FD9CFFF83A
#define BAKEHOUSE_31FD9CFFF83A
// The share of the light that a layer stops. `fraying` widens the edge.
float cloud_alpha(float p_depth, float p_layer_altitude, float p_layer_horizon, float p_layer_tile, float p_layer_haste, float p_layer_softness, float p_layer_opacity, float p_layer_body, float p_layer_detail, float p_toon, float p_fraying) {
    float v1 = p_layer_softness * p_fraying * (1.0 - p_toon * (0.3 + 0.56 * p_layer_body));
    float v2 = min(max((p_depth / v1 - (-0.3)) / 1.0, 0.0), 1.0);
    float v3 = v2 * v2 * (3.0 - 2.0 * v2) * p_layer_opacity * (1.0 - 0.3 * p_toon * (1.0 - p_layer_body));
    return v3;
}
#endif

#ifndef BAKEHOUSE_674B64EAFFE3
#define BAKEHOUSE_674B64EAFFE3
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
#endif

// The share of the sky that the low, the middle and the high layer cover.
uniform vec3 cover = vec3(0.36, 0.1, 0.3);
// From 0 for realistic to 1 for painted.
uniform float toon = 0.0;
// In m/s at the low layer, along Blender's X and Y.
uniform vec2 wind = vec2(15.0, 0.0);
uniform sampler2D low_map : filter_linear_mipmap, repeat_enable;
uniform sampler2D middle_map : filter_linear_mipmap, repeat_enable;
uniform sampler2D high_map : filter_linear_mipmap, repeat_enable;

float BakehouseCloudShadow(vec3 p_point, vec3 p_to_sun, float p_time) {
    float baked_result = cloud_sunlight(p_point, p_to_sun, p_time, cover, toon, wind, BAKED_LAYER_LOW_ALTITUDE, BAKED_LAYER_LOW_HORIZON, BAKED_LAYER_LOW_TILE, BAKED_LAYER_LOW_HASTE, BAKED_LAYER_LOW_SOFTNESS, BAKED_LAYER_LOW_OPACITY, BAKED_LAYER_LOW_BODY, BAKED_LAYER_LOW_DETAIL, BAKED_LAYER_MIDDLE_ALTITUDE, BAKED_LAYER_MIDDLE_HORIZON, BAKED_LAYER_MIDDLE_TILE, BAKED_LAYER_MIDDLE_HASTE, BAKED_LAYER_MIDDLE_SOFTNESS, BAKED_LAYER_MIDDLE_OPACITY, BAKED_LAYER_MIDDLE_BODY, BAKED_LAYER_MIDDLE_DETAIL, BAKED_LAYER_HIGH_ALTITUDE, BAKED_LAYER_HIGH_HORIZON, BAKED_LAYER_HIGH_TILE, BAKED_LAYER_HIGH_HASTE, BAKED_LAYER_HIGH_SOFTNESS, BAKED_LAYER_HIGH_OPACITY, BAKED_LAYER_HIGH_BODY, BAKED_LAYER_HIGH_DETAIL, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_UNITS_PER_METRE, low_map, middle_map, high_map);
    return baked_result;
}

