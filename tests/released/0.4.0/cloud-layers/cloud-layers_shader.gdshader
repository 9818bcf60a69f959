// Made by Bakehouse. Baking again overwrites this file.
// Godot 4.4 or later.
shader_type spatial;
render_mode cull_disabled, unshaded, fog_disabled;

const float BAKED_V_UP = 0.0;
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

// Put a sphere's vertex about the camera, at a share of the far plane's distance. The sky itself is at 0.98.
//
// Under an orthographic camera it stays where it is.
vec3 around_camera(vec3 p_position, vec4 p_eye, vec3 p_view_x, vec3 p_view_y, vec3 p_view_z, vec4 p_lens, float p_share) {
    vec3 v1 = p_position / max(sqrt(dot(p_position, p_position)), 0.000000000001);
    vec3 v2 = p_eye.xyz + v1 * (sqrt(dot(p_view_z, p_view_z)) * p_lens.w * p_share);
    return (p_eye.w > 0.5 ? v2 : p_position);
}

// Keep the dome round the camera, behind all but the sky.
vec3 cloud_dome(vec3 p_position, vec4 p_eye, vec3 p_view_x, vec3 p_view_y, vec3 p_view_z, vec4 p_lens) {
    vec3 result1 = around_camera(p_position, p_eye, p_view_x, p_view_y, p_view_z, p_lens, 0.95);
    return result1;
}

// From the mesh's axes to Z up.
vec3 to_blender_axes(vec3 p_vector, vec3 p_axes_x, vec3 p_axes_y, vec3 p_axes_z) {
    vec3 v1 = vec3(dot(p_vector, p_axes_x), dot(p_vector, p_axes_y), dot(p_vector, p_axes_z));
    return v1;
}

// The unit direction in which the camera sees a point.
vec3 view_ray(vec3 p_position, vec4 p_eye) {
    vec3 v1 = p_position * p_eye.w - p_eye.xyz;
    return v1 / max(sqrt(dot(v1, v1)), 0.000000000001);
}

// In altitudes, along a ray whose elevation has this sine.
float layer_distance(float p_height, float p_horizon) {
    float v1 = p_horizon * p_horizon;
    float v2 = max(p_height, 0.0) * (v1 - 1.0) * 0.5;
    return v1 / (sqrt(v2 * v2 + v1) + v2);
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

// Under a lower sun. `sun_height` is the sine of its elevation, and `facing` the view's cosine from it.
void tints_at(vec3 p_tint_sun, vec3 p_tint_shade, vec3 p_tint_zenith, vec3 p_tint_horizon, float p_dusk, float p_sun_height, float p_facing, out vec3 out_sun, out vec3 out_shade, out vec3 out_zenith, out vec3 out_horizon) {
    vec3 v1 = vec3(1.0, 1.0, 1.0);
    float v2 = log2(max(p_facing * 0.5 + 0.5, 0.00000000000000000001)) * 10.0;
    float v3 = (exp2(max(p_sun_height, 0.0) * (-7.0) * 1.442695) - 0.0) / 0.8;
    float v4 = min(max(v3, 0.0), 1.0);
    float v5 = v4 * v4 * (3.0 - 2.0 * v4) * p_dusk;
    vec3 v6 = mix(v1, mix(vec3(1.0, 0.45, 0.28), vec3(1.1, 0.54, 0.16), exp2(v2)), v5);
    float v7 = min(max((p_sun_height - 0.0) / (-0.12), 0.0), 1.0);
    vec3 v8 = p_tint_sun * v6 * (1.0 - p_dusk * (v7 * v7 * (3.0 - 2.0 * v7)));
    float v9 = min(max((p_sun_height - 0.0) / (-0.25), 0.0), 1.0);
    float v10 = 1.0 - 0.97 * p_dusk * (v9 * v9 * (3.0 - 2.0 * v9));
    float v11 = log2(max(p_facing * 0.5 + 0.5, 0.00000000000000000001)) * 4.0;
    vec3 v12 = mix(vec3(0.75, 0.42, 0.42), vec3(1.9, 0.62, 0.14), exp2(v11));
    out_sun = v8;
    out_shade = p_tint_shade * mix(v1, vec3(0.36, 0.27, 0.32), v5) * v10;
    out_zenith = p_tint_zenith * mix(v1, vec3(0.7, 0.6, 0.45), v5) * v10;
    out_horizon = p_tint_horizon * mix(v1, v12, v5) * v10;
}

// A gradient and the sun's halo. `height` is the sine of the view's elevation.
vec3 clear_sky(vec3 p_tint_sun, vec3 p_tint_shade, vec3 p_tint_zenith, vec3 p_tint_horizon, float p_height, float p_facing) {
    float v1 = max(p_height, 0.0);
    float v2 = min(max((v1 - (-0.3)) / 1.1, 0.0), 1.0);
    vec3 v3 = mix(p_tint_zenith * vec3(2.6, 2.25, 1.6), p_tint_zenith, v2 * v2 * (3.0 - 2.0 * v2));
    float v4 = max(1.0 - p_facing, 0.0);
    float v5 = 0.09 * exp2(v4 * (-6.0) * 1.442695) + 0.25 * exp2(v4 * (-40.0) * 1.442695);
    vec3 v6 = mix(v3, p_tint_horizon, exp2(v1 * (-7.0) * 1.442695)) + p_tint_horizon * v5;
    float v7 = 0.25 * exp2(v4 * (-200.0) * 1.442695) + 0.9 * exp2(v4 * (-1500.0) * 1.442695);
    float v8 = min(max((v4 - 0.00011) / (-0.00005), 0.0), 1.0);
    return v6 + p_tint_sun * (v7 + 6.0 * (v8 * v8 * (3.0 - 2.0 * v8)));
}

// How far inside a cloud's edge this is, in deviations. It is above 0 on the share `cover` of the sky.
float cloud_depth(float p_noise_shape, float p_noise_plain, vec2 p_noise_slope, float p_layer_altitude, float p_layer_horizon, float p_layer_tile, float p_layer_haste, float p_layer_softness, float p_layer_opacity, float p_layer_body, float p_layer_detail, float p_cover, float p_toon) {
    float v1 = mix(p_noise_shape, p_noise_plain, p_toon * min(p_layer_body * 3.0, 0.75));
    float v2 = log2(max(1.0 - p_cover, 0.000000001) / max(p_cover, 0.000000001));
    return v1 - v2 * 0.41;
}

// A heap is seen from the side as well as from below: its near edge is its top, and its far edge its base.
void heap_relief(vec2 p_slope, float p_inside, vec3 p_ray, out vec3 out_normal, out float out_top, out float out_flank) {
    vec2 v1 = vec2(p_ray.x + 0.000001, p_ray.y);
    vec2 v2 = v1 / max(sqrt(dot(v1, v1)), 0.000000000001);
    vec2 v3 = vec2(p_ray.x, p_ray.y);
    float v4 = sqrt(dot(v3, v3));
    float v5 = dot(p_slope, v2);
    vec3 v6 = vec3(v2.y, -v2.x, 0.0) * (p_slope.y * v2.x - p_slope.x * v2.y);
    vec3 v7 = vec3(-v2.x * p_ray.z, -v2.y * p_ray.z, v4) * v5 + v6 - p_ray * (0.9 + 0.5 * p_inside);
    out_normal = v7 / max(sqrt(dot(v7, v7)), 0.000000000001);
    out_top = v5 * v4;
    out_flank = 0.5 * v4 * v4 - p_inside * (0.25 + 0.9 * p_ray.z);
}

// Sun off its flanks, sun through its thin parts, and the sky. `facing` is the cosine of the angle from the sun.
vec3 natural_color(float p_noise_shape, float p_noise_plain, vec2 p_noise_slope, vec3 p_relief_normal, float p_relief_top, float p_relief_flank, float p_inside, float p_body, float p_facing, vec3 p_sun, vec3 p_tint_sun, vec3 p_tint_shade, vec3 p_tint_zenith, vec3 p_tint_horizon) {
    float v1 = 0.65 + 0.4 * exp2(p_inside * (-0.7) * 1.442695) + 0.12 * p_relief_normal.z;
    float v2 = min(p_body * 1.4, 1.0);
    vec3 v3 = vec3(0.88, 1.0, 1.0) * (0.65 + 0.9 * exp2((p_facing - 1.0) * 9.0 * 1.442695));
    float v4 = min(max(dot(p_relief_normal, p_sun) * 0.55 + 0.42, 0.0), 1.0);
    float v5 = min(max((p_relief_top + p_relief_flank - (-1.2)) / 2.2, 0.0), 1.0);
    float v6 = exp2(p_inside * (-1.9) * 1.442695) * (0.12 + 0.9 * exp2((p_facing - 1.0) * 5.0 * 1.442695));
    float v7 = (v4 * (v5 * v5 * (3.0 - 2.0 * v5)) + v6) * (1.0 + 0.55 * (p_noise_shape - p_noise_plain));
    float v8 = max(0.35 - 0.4 * dot(p_noise_slope, vec2(p_sun.x, p_sun.y)), 0.0);
    float v9 = 0.35 * exp2(max(p_sun.z, 0.0) * (-9.0) * 1.442695) * min(v8, 1.0);
    vec3 v10 = vec3(1.0, 1.0, 1.0) * (v7 + 0.14 * exp2(p_inside * (-0.6) * 1.442695) + v9);
    vec3 v11 = p_tint_shade * (v1 + 0.5 * (1.0 - v2)) + p_tint_sun * mix(v3, v10, v2);
    return v11;
}

// Three tones: shade where `key` is under 0, a lilac half tone, and light. `pale` washes the shade out.
vec3 painted_cloud(vec3 p_tint_sun, vec3 p_tint_shade, vec3 p_tint_zenith, vec3 p_tint_horizon, float p_key, float p_pale) {
    vec3 v1 = p_tint_shade * mix(vec3(1.05, 1.25, 1.5), vec3(1.75, 1.85, 1.8), p_pale);
    vec3 v2 = mix(p_tint_shade * vec3(1.9, 1.8, 1.9), p_tint_sun, 0.3 + 0.35 * min(max(p_key, 0.0), 1.0));
    float v3 = min(max((p_key - (-0.14)) / 0.16, 0.0), 1.0);
    float v4 = min(max((p_key - 0.45) / 0.85, 0.0), 1.0);
    vec3 v5 = mix(vec3(1.05, 1.0, 0.98), vec3(1.9, 1.8, 1.6), v4 * v4 * (3.0 - 2.0 * v4));
    float v6 = min(max((p_key - 0.42) / 0.07, 0.0), 1.0);
    vec3 v7 = mix(mix(v1, v2, v3 * v3 * (3.0 - 2.0 * v3)), p_tint_sun * v5, v6 * v6 * (3.0 - 2.0 * v6));
    return v7;
}

// The share of the light that a layer stops. `fraying` widens the edge.
float cloud_alpha(float p_depth, float p_layer_altitude, float p_layer_horizon, float p_layer_tile, float p_layer_haste, float p_layer_softness, float p_layer_opacity, float p_layer_body, float p_layer_detail, float p_toon, float p_fraying) {
    float v1 = p_layer_softness * p_fraying * (1.0 - p_toon * (0.3 + 0.56 * p_layer_body));
    float v2 = min(max((p_depth / v1 - (-0.3)) / 1.0, 0.0), 1.0);
    float v3 = v2 * v2 * (3.0 - 2.0 * v2) * p_layer_opacity * (1.0 - 0.3 * p_toon * (1.0 - p_layer_body));
    return v3;
}

// Between its natural and its painted look, and fading into the haze.
void lit_layer(float p_noise_shape, float p_noise_plain, vec2 p_noise_slope, float p_layer_altitude, float p_layer_horizon, float p_layer_tile, float p_layer_haste, float p_layer_softness, float p_layer_opacity, float p_layer_body, float p_layer_detail, float p_cover, float p_toon, vec3 p_ray, vec3 p_sun, vec3 p_tint_sun, vec3 p_tint_shade, vec3 p_tint_zenith, vec3 p_tint_horizon, vec3 p_haze, out vec3 out_color, out float out_alpha) {
    float result1 = cloud_depth(p_noise_shape, p_noise_plain, p_noise_slope, p_layer_altitude, p_layer_horizon, p_layer_tile, p_layer_haste, p_layer_softness, p_layer_opacity, p_layer_body, p_layer_detail, p_cover, p_toon);
    float v2 = 3.0 - 3.0 * exp2(max(result1, 0.0) / (-2.6) * 1.442695);
    vec3 normal3;
    float top4;
    float flank5;
    heap_relief(p_noise_slope, v2, p_ray, normal3, top4, flank5);
    vec3 result6 = natural_color(p_noise_shape, p_noise_plain, p_noise_slope, normal3, top4, flank5, v2, p_layer_body, dot(p_ray, p_sun), p_sun, p_tint_sun, p_tint_shade, p_tint_zenith, p_tint_horizon);
    float v7 = 0.45 * dot(normal3, p_sun) + 0.5 * top4 - 0.75 * sqrt(v2 + 0.02);
    float v8 = min(max((v2 - 1.2) / (-1.2), 0.0), 1.0);
    vec3 result9 = painted_cloud(p_tint_sun, p_tint_shade, p_tint_zenith, p_tint_horizon, v7 + 0.85 + 0.6 * (p_noise_shape - p_noise_plain), v8 * v8 * (3.0 - 2.0 * v8));
    float v10 = min(max((p_layer_body - 0.2) / 0.5, 0.0), 1.0);
    vec3 v11 = mix(result6, result9, p_toon * (v10 * v10 * (3.0 - 2.0 * v10)));
    float result12 = layer_distance(p_ray.z, p_layer_horizon);
    float v13 = result12 / p_layer_horizon;
    float v14 = exp2(v13 * v13 * (v13 + 0.2) * (0.5 * p_toon - 1.45) * 1.442695);
    float v15 = min(max((top4 - (-0.4)) / (-1.2), 0.0), 1.0);
    float v16 = mix(min(max(2.2 * p_ray.z - 0.2 - 0.8 * top4, -0.5), 2.2), 9.0 * (v15 * v15 * (3.0 - 2.0 * v15)), p_toon);
    float result17 = cloud_alpha(result1, p_layer_altitude, p_layer_horizon, p_layer_tile, p_layer_haste, p_layer_softness, p_layer_opacity, p_layer_body, p_layer_detail, p_toon, 1.0 + p_layer_body * v16);
    float v18 = min(max((p_ray.z - 0.0) / 0.03, 0.0), 1.0);
    float v19 = result17 * (v18 * v18 * (3.0 - 2.0 * v18));
    out_color = mix(v11, p_haze, 1.0 - v14) * v19;
    out_alpha = v19;
}

// Rolls what is brighter than 0.7 off towards 1.1, so that a sunlit cloud keeps its form with no tone mapping.
vec3 soft_white(vec3 p_color) {
    vec3 v1 = max(p_color - 0.7, vec3(0.0));
    return min(p_color, vec3(0.7)) + v1 / (v1 * 2.5 + 1.0);
}

// The layers over each other, and over the backdrop.
void lit_sky(float p_found_low_shape, float p_found_low_plain, vec2 p_found_low_slope, float p_found_middle_shape, float p_found_middle_plain, vec2 p_found_middle_slope, float p_found_high_shape, float p_found_high_plain, vec2 p_found_high_slope, float p_layer_low_altitude, float p_layer_low_horizon, float p_layer_low_tile, float p_layer_low_haste, float p_layer_low_softness, float p_layer_low_opacity, float p_layer_low_body, float p_layer_low_detail, float p_layer_middle_altitude, float p_layer_middle_horizon, float p_layer_middle_tile, float p_layer_middle_haste, float p_layer_middle_softness, float p_layer_middle_opacity, float p_layer_middle_body, float p_layer_middle_detail, float p_layer_high_altitude, float p_layer_high_horizon, float p_layer_high_tile, float p_layer_high_haste, float p_layer_high_softness, float p_layer_high_opacity, float p_layer_high_body, float p_layer_high_detail, vec3 p_cover, float p_toon, float p_backdrop, vec3 p_ray, vec3 p_sun, vec3 p_tint_sun, vec3 p_tint_shade, vec3 p_tint_zenith, vec3 p_tint_horizon, float p_dusk, out vec3 out_color, out float out_alpha) {
    float v1 = dot(p_ray, p_sun);
    vec3 sun2;
    vec3 shade3;
    vec3 zenith4;
    vec3 horizon5;
    tints_at(p_tint_sun, p_tint_shade, p_tint_zenith, p_tint_horizon, p_dusk, p_sun.z, v1, sun2, shade3, zenith4, horizon5);
    float v6 = min(max((max(p_cover.x, p_cover.y) - 0.5) / 0.5, 0.0), 1.0);
    float v7 = v6 * v6 * (3.0 - 2.0 * v6) * 0.85;
    vec3 v8 = sun2 * (1.0 - 0.55 * v7);
    vec3 result9 = clear_sky(sun2, shade3, zenith4, horizon5, p_ray.z, min(v1, 0.97));
    vec3 v10 = mix(result9, shade3 * 0.8 + sun2 * 0.22, v7);
    vec3 color11;
    float alpha12;
    lit_layer(p_found_low_shape, p_found_low_plain, p_found_low_slope, p_layer_low_altitude, p_layer_low_horizon, p_layer_low_tile, p_layer_low_haste, p_layer_low_softness, p_layer_low_opacity, p_layer_low_body, p_layer_low_detail, p_cover.x, p_toon, p_ray, p_sun, v8, shade3, zenith4, horizon5, v10, color11, alpha12);
    vec3 color13;
    float alpha14;
    lit_layer(p_found_middle_shape, p_found_middle_plain, p_found_middle_slope, p_layer_middle_altitude, p_layer_middle_horizon, p_layer_middle_tile, p_layer_middle_haste, p_layer_middle_softness, p_layer_middle_opacity, p_layer_middle_body, p_layer_middle_detail, p_cover.y, p_toon, p_ray, p_sun, v8, shade3, zenith4, horizon5, v10, color13, alpha14);
    vec3 color15;
    float alpha16;
    lit_layer(p_found_high_shape, p_found_high_plain, p_found_high_slope, p_layer_high_altitude, p_layer_high_horizon, p_layer_high_tile, p_layer_high_haste, p_layer_high_softness, p_layer_high_opacity, p_layer_high_body, p_layer_high_detail, p_cover.z, p_toon, p_ray, p_sun, v8, shade3, zenith4, horizon5, v10, color15, alpha16);
    vec3 result17 = clear_sky(sun2, shade3, zenith4, horizon5, p_ray.z, v1);
    float v18 = min(max((p_ray.z - 0.3) / (-0.25), 0.0), 1.0);
    vec3 v19 = mix(result17, v10, v7 * (v18 * v18 * (3.0 - 2.0 * v18))) * p_backdrop;
    vec3 v20 = color13 + (color15 + v19 * (1.0 - alpha16)) * (1.0 - alpha14);
    float v21 = alpha14 + (alpha16 + p_backdrop * (1.0 - alpha16)) * (1.0 - alpha14);
    float v22 = alpha12 + v21 * (1.0 - alpha12);
    vec3 result23 = soft_white((color11 + v20 * (1.0 - alpha12)) / max(v22, 0.00001));
    out_color = result23;
    out_alpha = v22;
}

// Three layers of cloud from six reads, over a plain sky or over what is behind the dome.
void cloud_layers(vec3 p_position, vec4 p_eye, float p_pixel_size, vec3 p_to_light, float p_time, vec2 p_low_uv, vec2 p_middle_uv, vec2 p_high_uv, float p_v_up, vec3 p_cover, float p_toon, vec2 p_wind, float p_backdrop, vec3 p_tint_sun, vec3 p_tint_shade, vec3 p_tint_zenith, vec3 p_tint_horizon, float p_dusk, float p_layer_low_altitude, float p_layer_low_horizon, float p_layer_low_tile, float p_layer_low_haste, float p_layer_low_softness, float p_layer_low_opacity, float p_layer_low_body, float p_layer_low_detail, float p_layer_middle_altitude, float p_layer_middle_horizon, float p_layer_middle_tile, float p_layer_middle_haste, float p_layer_middle_softness, float p_layer_middle_opacity, float p_layer_middle_body, float p_layer_middle_detail, float p_layer_high_altitude, float p_layer_high_horizon, float p_layer_high_tile, float p_layer_high_haste, float p_layer_high_softness, float p_layer_high_opacity, float p_layer_high_body, float p_layer_high_detail, vec3 p_axes_x, vec3 p_axes_y, vec3 p_axes_z, float p_units_per_metre, sampler2D p_low_map, sampler2D p_middle_map, sampler2D p_high_map, out vec3 out_color, out float out_alpha) {
    vec2 v1 = vec2(p_low_uv.x, (p_v_up > 0.5 ? 1.0 - p_low_uv.y : p_low_uv.y));
    vec3 result2 = to_blender_axes(p_eye.xyz, p_axes_x, p_axes_y, p_axes_z);
    vec3 v3 = result2 * (p_eye.w / p_units_per_metre);
    vec3 result4 = view_ray(p_position, p_eye);
    vec3 result5 = to_blender_axes(result4, p_axes_x, p_axes_y, p_axes_z);
    vec3 v6 = p_position - p_eye.xyz;
    float v7 = p_pixel_size / max(sqrt(dot(v6, v6)), 0.000001);
    vec2 uv8;
    vec2 rounder9;
    vec2 along10;
    vec2 across11;
    layer_spot(v1, v3, result5, v7, p_layer_low_altitude, p_layer_low_horizon, p_layer_low_tile, p_layer_low_haste, p_layer_low_softness, p_layer_low_opacity, p_layer_low_body, p_layer_low_detail, uv8, rounder9, along10, across11);
    vec2 v12 = vec2(p_middle_uv.x, (p_v_up > 0.5 ? 1.0 - p_middle_uv.y : p_middle_uv.y));
    vec2 uv13;
    vec2 rounder14;
    vec2 along15;
    vec2 across16;
    layer_spot(v12, v3, result5, v7, p_layer_middle_altitude, p_layer_middle_horizon, p_layer_middle_tile, p_layer_middle_haste, p_layer_middle_softness, p_layer_middle_opacity, p_layer_middle_body, p_layer_middle_detail, uv13, rounder14, along15, across16);
    vec2 v17 = vec2(p_high_uv.x, (p_v_up > 0.5 ? 1.0 - p_high_uv.y : p_high_uv.y));
    vec2 uv18;
    vec2 rounder19;
    vec2 along20;
    vec2 across21;
    layer_spot(v17, v3, result5, v7, p_layer_high_altitude, p_layer_high_horizon, p_layer_high_tile, p_layer_high_haste, p_layer_high_softness, p_layer_high_opacity, p_layer_high_body, p_layer_high_detail, uv18, rounder19, along20, across21);
    float low_shape22;
    float low_plain23;
    vec2 low_slope24;
    float middle_shape25;
    float middle_plain26;
    vec2 middle_slope27;
    float high_shape28;
    float high_plain29;
    vec2 high_slope30;
    read_layers(uv8, rounder9, along10, across11, uv13, rounder14, along15, across16, uv18, rounder19, along20, across21, result4, p_time, p_toon, p_wind, p_layer_low_altitude, p_layer_low_horizon, p_layer_low_tile, p_layer_low_haste, p_layer_low_softness, p_layer_low_opacity, p_layer_low_body, p_layer_low_detail, p_layer_middle_altitude, p_layer_middle_horizon, p_layer_middle_tile, p_layer_middle_haste, p_layer_middle_softness, p_layer_middle_opacity, p_layer_middle_body, p_layer_middle_detail, p_layer_high_altitude, p_layer_high_horizon, p_layer_high_tile, p_layer_high_haste, p_layer_high_softness, p_layer_high_opacity, p_layer_high_body, p_layer_high_detail, p_axes_x, p_axes_y, p_axes_z, p_low_map, p_middle_map, p_high_map, low_shape22, low_plain23, low_slope24, middle_shape25, middle_plain26, middle_slope27, high_shape28, high_plain29, high_slope30);
    vec3 result31 = to_blender_axes(p_to_light, p_axes_x, p_axes_y, p_axes_z);
    vec3 v32 = result31 / max(sqrt(dot(result31, result31)), 0.000000000001);
    vec3 color33;
    float alpha34;
    lit_sky(low_shape22, low_plain23, low_slope24, middle_shape25, middle_plain26, middle_slope27, high_shape28, high_plain29, high_slope30, p_layer_low_altitude, p_layer_low_horizon, p_layer_low_tile, p_layer_low_haste, p_layer_low_softness, p_layer_low_opacity, p_layer_low_body, p_layer_low_detail, p_layer_middle_altitude, p_layer_middle_horizon, p_layer_middle_tile, p_layer_middle_haste, p_layer_middle_softness, p_layer_middle_opacity, p_layer_middle_body, p_layer_middle_detail, p_layer_high_altitude, p_layer_high_horizon, p_layer_high_tile, p_layer_high_haste, p_layer_high_softness, p_layer_high_opacity, p_layer_high_body, p_layer_high_detail, p_cover, p_toon, p_backdrop, result5, v32, p_tint_sun, p_tint_shade, p_tint_zenith, p_tint_horizon, p_dusk, color33, alpha34);
    out_color = color33;
    out_alpha = alpha34;
}

// What the dome's UVs hold: where a ray from the origin meets the layer, in tiles.
vec2 layer_uv(vec3 p_ray, float p_layer_altitude, float p_layer_horizon, float p_layer_tile, float p_layer_haste, float p_layer_softness, float p_layer_opacity, float p_layer_body, float p_layer_detail) {
    float result1 = layer_distance(p_ray.z, p_layer_horizon);
    vec2 v2 = vec2(p_ray.x, -p_ray.y) * (result1 * p_layer_altitude / p_layer_tile);
    return v2;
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

// The standard input `lens`. The clip space's depth runs from `least` to 1, either way round.
vec4 lens_of(mat4 projection, float least) {
    vec4 one = inverse(projection) * vec4(0.0, 0.0, least, 1.0);
    vec4 other = inverse(projection) * vec4(0.0, 0.0, 1.0, 1.0);
    vec2 ends = abs(vec2(one.z, other.z)) / max(abs(vec2(one.w, other.w)), 1e-9);
    return vec4(1.0 / abs(projection[0][0]), 1.0 / abs(projection[1][1]), min(ends.x, ends.y), max(ends.x, ends.y));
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
// At 1 the dome draws a clear sky too. At 0 your own shows between the clouds.
uniform float backdrop = 1.0;
// The colour of a cloud in full sun, by day.
uniform vec3 tint_sun = vec3(1.0, 0.95, 0.87);
// The colour of a cloud that only the sky lights, by day.
uniform vec3 tint_shade = vec3(0.23, 0.31, 0.46);
// The sky's colour overhead, by day.
uniform vec3 tint_zenith = vec3(0.03, 0.135, 0.43);
// The colour of the horizon and of the haze, by day.
uniform vec3 tint_horizon = vec3(0.52, 0.68, 0.82);
// How far a low sun reddens and dims those colours. At 0 they are used as they are.
uniform float dusk = 1.0;
uniform sampler2D low_map : filter_linear_mipmap, repeat_enable;
uniform sampler2D middle_map : filter_linear_mipmap, repeat_enable;
uniform sampler2D high_map : filter_linear_mipmap, repeat_enable;

float BakehouseCloudShadow(vec3 p_point, vec3 p_to_sun, float p_time) {
    float baked_result = cloud_sunlight(p_point, p_to_sun, p_time, cover, toon, wind, BAKED_LAYER_LOW_ALTITUDE, BAKED_LAYER_LOW_HORIZON, BAKED_LAYER_LOW_TILE, BAKED_LAYER_LOW_HASTE, BAKED_LAYER_LOW_SOFTNESS, BAKED_LAYER_LOW_OPACITY, BAKED_LAYER_LOW_BODY, BAKED_LAYER_LOW_DETAIL, BAKED_LAYER_MIDDLE_ALTITUDE, BAKED_LAYER_MIDDLE_HORIZON, BAKED_LAYER_MIDDLE_TILE, BAKED_LAYER_MIDDLE_HASTE, BAKED_LAYER_MIDDLE_SOFTNESS, BAKED_LAYER_MIDDLE_OPACITY, BAKED_LAYER_MIDDLE_BODY, BAKED_LAYER_MIDDLE_DETAIL, BAKED_LAYER_HIGH_ALTITUDE, BAKED_LAYER_HIGH_HORIZON, BAKED_LAYER_HIGH_TILE, BAKED_LAYER_HIGH_HASTE, BAKED_LAYER_HIGH_SOFTNESS, BAKED_LAYER_HIGH_OPACITY, BAKED_LAYER_HIGH_BODY, BAKED_LAYER_HIGH_DETAIL, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_UNITS_PER_METRE, low_map, middle_map, high_map);
    return baked_result;
}

varying vec3 mesh_position;
varying vec2 mesh_uv2;
varying vec2 mesh_uv3;
varying vec2 mesh_uv4;
varying flat vec4 mesh_eye;

void vertex() {
    mat4 view_to_mesh = inverse(VIEW_MATRIX * MODEL_MATRIX);
    mesh_eye = PROJECTION_MATRIX[3][3] > 0.5 ? view_to_mesh[2] : view_to_mesh[3];
    float seconds = TIME * time_scale + time_offset;
    vec3 baked_result = cloud_dome(VERTEX, mesh_eye, inverse(VIEW_MATRIX * MODEL_MATRIX)[0].xyz, inverse(VIEW_MATRIX * MODEL_MATRIX)[1].xyz, inverse(VIEW_MATRIX * MODEL_MATRIX)[2].xyz, lens_of(PROJECTION_MATRIX, CLIP_SPACE_FAR));
    VERTEX = baked_result;
    mesh_uv2 = CUSTOM0.xy;
    mesh_uv3 = CUSTOM0.zw;
    mesh_uv4 = CUSTOM1.xy;
    mesh_position = VERTEX;
}

void fragment() {
    mat4 mesh_to_view = VIEW_MATRIX * MODEL_MATRIX;
    float seconds = TIME * time_scale + time_offset;
    // On a mirrored node, Godot takes front faces for back faces, and turns their normals round.
    float sides = sign(determinant(mat3(MODEL_MATRIX)));
    vec3 baked_color;
    float baked_alpha;
    cloud_layers(mesh_position, mesh_eye, max(length(dFdx(mesh_position)), length(dFdy(mesh_position))), normalize(inverse(mat3(MODEL_MATRIX)) * sun_direction), seconds, vec2(mesh_uv2.x, mesh_uv2.y), vec2(mesh_uv3.x, mesh_uv3.y), vec2(mesh_uv4.x, mesh_uv4.y), BAKED_V_UP, cover, toon, wind, backdrop, tint_sun, tint_shade, tint_zenith, tint_horizon, dusk, BAKED_LAYER_LOW_ALTITUDE, BAKED_LAYER_LOW_HORIZON, BAKED_LAYER_LOW_TILE, BAKED_LAYER_LOW_HASTE, BAKED_LAYER_LOW_SOFTNESS, BAKED_LAYER_LOW_OPACITY, BAKED_LAYER_LOW_BODY, BAKED_LAYER_LOW_DETAIL, BAKED_LAYER_MIDDLE_ALTITUDE, BAKED_LAYER_MIDDLE_HORIZON, BAKED_LAYER_MIDDLE_TILE, BAKED_LAYER_MIDDLE_HASTE, BAKED_LAYER_MIDDLE_SOFTNESS, BAKED_LAYER_MIDDLE_OPACITY, BAKED_LAYER_MIDDLE_BODY, BAKED_LAYER_MIDDLE_DETAIL, BAKED_LAYER_HIGH_ALTITUDE, BAKED_LAYER_HIGH_HORIZON, BAKED_LAYER_HIGH_TILE, BAKED_LAYER_HIGH_HASTE, BAKED_LAYER_HIGH_SOFTNESS, BAKED_LAYER_HIGH_OPACITY, BAKED_LAYER_HIGH_BODY, BAKED_LAYER_HIGH_DETAIL, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_UNITS_PER_METRE, low_map, middle_map, high_map, baked_color, baked_alpha);
    ALPHA = baked_alpha;
    ALBEDO = srgb_if(OUTPUT_IS_SRGB, baked_color);
}
