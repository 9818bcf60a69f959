// Made by Bakehouse. Baking again overwrites this file.
#ifndef BAKEHOUSE_4904E4621EC7
#define BAKEHOUSE_4904E4621EC7
const vec3 BAKED_TO_SUN = vec3(-0.7141803, -0.33302772, 0.6156615);
#endif

#ifndef BAKEHOUSE_FBD04636B091
#define BAKEHOUSE_FBD04636B091
const vec3 BAKED_BOX_CORNER = vec3(-77.033325, -30.774551, 59.183765);
#endif

#ifndef BAKEHOUSE_084921EB09D4
#define BAKEHOUSE_084921EB09D4
const float BAKED_BOX_VOXEL = 4.6841965;
#endif

#ifndef BAKEHOUSE_9215803CD0AB
#define BAKEHOUSE_9215803CD0AB
const float BAKED_BOX_EXTINCTION = 16.433332;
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

#ifndef BAKEHOUSE_C1574DAA8E1E
#define BAKEHOUSE_C1574DAA8E1E
const vec2 BAKED_VOLUME_CELL = vec2(32.0, 24.0);
#endif

#ifndef BAKEHOUSE_000FB5662B97
#define BAKEHOUSE_000FB5662B97
const vec2 BAKED_VOLUME_GRID = vec2(4.0, 6.0);
#endif

#ifndef BAKEHOUSE_452611017820
#define BAKEHOUSE_452611017820
const float BAKED_VOLUME_FRAMES = 1.0;
#endif

#ifndef BAKEHOUSE_F9734908AC21
#define BAKEHOUSE_F9734908AC21
const float BAKED_VOLUME_SLICES = 24.0;
#endif

#ifndef BAKEHOUSE_2D3817201A9D
#define BAKEHOUSE_2D3817201A9D
const float BAKED_VOLUME_WRAPS = 0.0;
#endif

#ifndef BAKEHOUSE_509E79DAA858
#define BAKEHOUSE_509E79DAA858
const float BAKED_VOLUME_LOOPS = 0.0;
#endif

#ifndef BAKEHOUSE_B7E93D6B7815
#define BAKEHOUSE_B7E93D6B7815
const vec2 BAKED_WISPS_CELL = vec2(32.0, 32.0);
#endif

#ifndef BAKEHOUSE_375CD5746CC6
#define BAKEHOUSE_375CD5746CC6
const vec2 BAKED_WISPS_GRID = vec2(6.0, 6.0);
#endif

#ifndef BAKEHOUSE_DE0CA8E7B4EC
#define BAKEHOUSE_DE0CA8E7B4EC
const float BAKED_WISPS_FRAMES = 1.0;
#endif

#ifndef BAKEHOUSE_5537CDDBDF43
#define BAKEHOUSE_5537CDDBDF43
const float BAKED_WISPS_SLICES = 32.0;
#endif

#ifndef BAKEHOUSE_431D8DE5F90A
#define BAKEHOUSE_431D8DE5F90A
const float BAKED_WISPS_WRAPS = 1.0;
#endif

#ifndef BAKEHOUSE_6AC9163CEB71
#define BAKEHOUSE_6AC9163CEB71
const float BAKED_WISPS_LOOPS = 0.0;
#endif

#ifndef BAKEHOUSE_42479EC27F9C
#define BAKEHOUSE_42479EC27F9C
// From the mesh's axes to Z up.
vec3 to_blender_axes(vec3 the_vector, vec3 axes_x, vec3 axes_y, vec3 axes_z) {
    vec3 v1 = vec3(dot(the_vector, axes_x), dot(the_vector, axes_y), dot(the_vector, axes_z));
    return v1;
}
#endif

#ifndef BAKEHOUSE_14A5C8B35757
#define BAKEHOUSE_14A5C8B35757
// The unit direction in which the camera sees a point.
vec3 view_ray(vec3 position, vec4 eye) {
    vec3 v1 = position * eye.w - eye.xyz;
    return v1 / max(sqrt(dot(v1, v1)), 0.000000000001);
}
#endif

#ifndef BAKEHOUSE_697E74C42C79
#define BAKEHOUSE_697E74C42C79
// Where along a ray it enters the box, and where it leaves.
vec2 box_span(vec3 start, vec3 direction, vec3 size) {
    float v1 = (float(abs(direction.x) < 0.000001) > 0.5 ? 0.000001 : direction.x);
    float v2 = (float(abs(direction.y) < 0.000001) > 0.5 ? 0.000001 : direction.y);
    float v3 = (float(abs(direction.z) < 0.000001) > 0.5 ? 0.000001 : direction.z);
    vec3 v4 = vec3(v1, v2, v3);
    vec3 v5 = -start / v4;
    vec3 v6 = (size - start) / v4;
    vec3 v7 = min(v5, v6);
    vec3 v8 = max(v5, v6);
    return vec2(max(max(v7.x, v7.y), v7.z), min(min(v8.x, v8.y), v8.z));
}
#endif

#ifndef BAKEHOUSE_BF4905D12D93
#define BAKEHOUSE_BF4905D12D93
// The two of `count` steps on either side of a place. Past the ends it wraps round, or else stops.
void between_steps(float place, float count, float wraps, out float out_before, out float out_after, out float out_share) {
    float v1 = place / count;
    float v2 = (wraps > 0.5 ? (v1 - floor(v1)) * count : min(max(place, 0.0), count - 1.0));
    float v3 = min(max(floor(v2), 0.0), count - 1.0);
    float v4 = (float(v3 < count - 1.5) > 0.5 ? v3 + 1.0 : v3 * (1.0 - wraps));
    out_before = v3;
    out_after = v4;
    out_share = v2 - v3;
}
#endif

#ifndef BAKEHOUSE_F7A8038D669A
#define BAKEHOUSE_F7A8038D669A
// One cell, whose top left corner is the UV (0, 0).
vec4 flipbook_cell(sampler2D cells, vec2 book_cell, vec2 book_grid, float book_frames, float book_slices, float book_wraps, float book_loops, vec2 uv, float index) {
    vec2 v1 = vec2(index - floor((index + 0.5) / book_grid.x) * book_grid.x, floor((index + 0.5) / book_grid.x));
    vec2 v2 = (book_wraps > 0.5 ? (uv - floor(uv)) * book_cell + 1.0 : min(max(uv * book_cell, vec2(0.5)), book_cell - 0.5));
    vec4 v3 = textureLod(cells, (v1 + v2 / (book_cell + 2.0 * book_wraps)) / book_grid, 0.0);
    return v3;
}
#endif

#ifndef BAKEHOUSE_088543E53930
#define BAKEHOUSE_088543E53930
// Two reads of one whole frame. W runs from 0 under the first slice to 1 over the last.
vec4 flipbook_slices(sampler2D cells, vec2 book_cell, vec2 book_grid, float book_frames, float book_slices, float book_wraps, float book_loops, vec3 uvw, float frame) {
    vec2 v1 = vec2(uvw.x, uvw.y);
    float v2 = frame * book_slices;
    float before3;
    float after4;
    float share5;
    between_steps(uvw.z * book_slices - 0.5, book_slices, book_wraps, before3, after4, share5);
    vec4 result6 = flipbook_cell(cells, book_cell, book_grid, book_frames, book_slices, book_wraps, book_loops, v1, v2 + before3);
    vec4 result7 = flipbook_cell(cells, book_cell, book_grid, book_frames, book_slices, book_wraps, book_loops, v1, v2 + after4);
    return mix(result6, result7, share5);
}
#endif

#ifndef BAKEHOUSE_17BAC703D688
#define BAKEHOUSE_17BAC703D688
// Tiling noise that is wound about the box's upright axis, turns round it, and rises.
float spiral_noise(vec3 place, vec3 size, float drift_strength, float drift_turn, float drift_rise, float drift_twist, vec2 wisps_cell, vec2 wisps_grid, float wisps_frames, float wisps_slices, float wisps_wraps, float wisps_loops, sampler2D wisps_map) {
    vec2 v1 = vec2(place.x - size.x * 0.5, place.y - size.y * 0.5);
    float v2 = sqrt(dot(v1, v1)) / max(size.x, size.y) * 2.0 * drift_twist - drift_turn;
    float v3 = cos(v2);
    float v4 = sin(v2);
    vec3 v5 = vec3(v1.x * v3 - v1.y * v4, v1.x * v4 + v1.y * v3, place.z) / 18.0;
    vec4 result6 = flipbook_slices(wisps_map, wisps_cell, wisps_grid, wisps_frames, wisps_slices, wisps_wraps, wisps_loops, v5 - vec3(0.0, 0.0, drift_rise), 0.0);
    return result6.x;
}
#endif

#ifndef BAKEHOUSE_5F7C76AB9BB9
#define BAKEHOUSE_5F7C76AB9BB9
// Leaps through clear air, and creeps through cloud. As its steps run out they grow, so it always arrives.
void march_step(float march_along, float march_left, float march_through, vec3 march_light, float march_done, vec3 ray_start, vec3 ray_direction, float ray_end, float extinction, float steps, float drift_strength, float drift_turn, float drift_rise, float drift_twist, vec2 volume_cell, vec2 volume_grid, float volume_frames, float volume_slices, float volume_wraps, float volume_loops, vec2 wisps_cell, vec2 wisps_grid, float wisps_frames, float wisps_slices, float wisps_wraps, float wisps_loops, sampler2D volume_map, sampler2D wisps_map, out float out_along, out float out_left, out float out_through, out vec3 out_light, out float out_done) {
    vec3 v1 = ray_start + ray_direction * march_along;
    vec3 v2 = v1 / vec3(volume_cell.x, volume_cell.y, volume_slices);
    vec4 result3 = flipbook_slices(volume_map, volume_cell, volume_grid, volume_frames, volume_slices, volume_wraps, volume_loops, vec3(v2.x, 1.0 - v2.y, v2.z), 0.0);
    float v4 = max(ray_end - march_along, 0.0);
    float v5 = v4 / march_left;
    float v6 = 1.0 - (march_left - 1.0) / steps;
    float v7 = max(v5 * v6 * v6 * v6, min(v5, 0.5 / max(extinction, 0.000001)));
    float v8 = max(result3.w * 16.0 - 1.2, max(v7, max(1.3 - 2.6 * result3.x, 0.45)));
    float v9 = min(v8, v4);
    float result10 = spiral_noise(v1, vec3(volume_cell.x, volume_cell.y, volume_slices), drift_strength, drift_turn, drift_rise, drift_twist, wisps_cell, wisps_grid, wisps_frames, wisps_slices, wisps_wraps, wisps_loops, wisps_map);
    float v11 = result10 * drift_strength;
    float v12 = min(max((result3.x - v11) / (1.0 - v11), 0.0), 1.0);
    float v13 = v12 * (1.0 + (v12 * v12 - 1.0) * drift_strength) * extinction;
    float v14 = march_through * exp2(v13 * -v9 * 1.442695);
    vec2 v15 = vec2(result3.y * result3.y * 2.0, result3.z) * (1.0 + (0.42 * drift_strength - v11) * 0.2);
    vec3 v16 = march_light + vec3(v15.x, v15.y, march_along) * (march_through - v14);
    out_along = march_along + v9;
    out_left = march_left - 1.0;
    out_through = v14;
    out_light = v16;
    out_done = max(float(v14 < 0.015), float(v4 - v9 < 0.001));
}
#endif

#ifndef BAKEHOUSE_B67D447ADCD8
#define BAKEHOUSE_B67D447ADCD8
// From the eye, or from where its ray enters the box, as far as a position.
void march_cloud(vec3 position, vec4 eye, float time, float thickness, float erode, vec3 drift, vec3 box_corner, float box_voxel, float box_extinction, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec2 volume_cell, vec2 volume_grid, float volume_frames, float volume_slices, float volume_wraps, float volume_loops, vec2 wisps_cell, vec2 wisps_grid, float wisps_frames, float wisps_slices, float wisps_wraps, float wisps_loops, sampler2D volume_map, sampler2D wisps_map, out float out_sun, out float out_sky, out float out_depth, out float out_alpha) {
    vec3 result1 = to_blender_axes(position - box_corner, axes_x, axes_y, axes_z);
    vec3 v2 = result1 / box_voxel;
    vec3 result3 = view_ray(position, eye);
    vec3 result4 = to_blender_axes(result3, axes_x, axes_y, axes_z);
    vec2 result5 = box_span(v2, result4, vec3(volume_cell.x, volume_cell.y, volume_slices));
    vec3 v6 = position - eye.xyz;
    float v7 = max(result5.x, -(eye.w > 0.5 ? sqrt(dot(v6, v6)) / box_voxel : 1000000.0));
    float v8 = min(result5.y, 0.0);
    float v9 = time / 60.0;
    float v10 = v9 * drift.x;
    float v11 = v9 * drift.y;
    float march_along17 = v7;
    float march_left18 = 96.0;
    float march_through19 = 1.0;
    vec3 march_light20 = vec3(0.0, 0.0, 0.0);
    float march_done21 = float(v8 - v7 < 0.001);
    for (int i22 = 0; i22 < 96 && march_done21 < 0.5; i22++) {
        float along12;
        float left13;
        float through14;
        vec3 light15;
        float done16;
        march_step(march_along17, march_left18, march_through19, march_light20, march_done21, v2, result4, v8, box_extinction * thickness, 96.0, min(max(erode, 0.0), 1.0), (v10 - floor(v10)) * 6.2831855, v11 - floor(v11), drift.z, volume_cell, volume_grid, volume_frames, volume_slices, volume_wraps, volume_loops, wisps_cell, wisps_grid, wisps_frames, wisps_slices, wisps_wraps, wisps_loops, volume_map, wisps_map, along12, left13, through14, light15, done16);
        march_along17 = along12;
        march_left18 = left13;
        march_through19 = through14;
        march_light20 = light15;
        march_done21 = done16;
    }
    vec3 v23 = march_light20 / max(1.0 - march_through19, 0.000001);
    out_sun = v23.x;
    out_sky = v23.y;
    out_depth = v23.z;
    out_alpha = min(max((1.0 - march_through19) / 0.985, 0.0), 1.0);
}
#endif

#ifndef BAKEHOUSE_9FAC05A244E5
#define BAKEHOUSE_9FAC05A244E5
// Under a lower sun. `sun_height` is the sine of its elevation, and `facing` the view's cosine from it.
void tints_at(vec3 tint_sun, vec3 tint_shade, vec3 tint_zenith, vec3 tint_horizon, float dusk, float sun_height, float facing, out vec3 out_sun, out vec3 out_shade, out vec3 out_zenith, out vec3 out_horizon) {
    vec3 v1 = vec3(1.0, 1.0, 1.0);
    float v2 = exp2(log2(max(facing * 0.5 + 0.5, 0.00000000000000000001)) * 10.0);
    float v3 = max((exp2(max(sun_height, 0.0) * (-7.0) * 1.442695) - 0.0) / 0.8, 0.0);
    float v4 = min(v3, 1.0);
    float v5 = v4 * v4 * (3.0 - 2.0 * v4) * dusk;
    vec3 v6 = mix(v1, mix(vec3(1.0, 0.45, 0.28), vec3(1.1, 0.54, 0.16), v2), v5);
    float v7 = min(max((sun_height - 0.0) / (-0.12), 0.0), 1.0);
    float v8 = min(max((sun_height - 0.0) / (-0.25), 0.0), 1.0);
    float v9 = 1.0 - 0.97 * dusk * (v8 * v8 * (3.0 - 2.0 * v8));
    float v10 = exp2(log2(max(facing * 0.5 + 0.5, 0.00000000000000000001)) * 4.0);
    vec3 v11 = mix(v1, mix(vec3(0.75, 0.42, 0.42), vec3(1.9, 0.62, 0.14), v10), v5);
    out_sun = tint_sun * v6 * (1.0 - dusk * (v7 * v7 * (3.0 - 2.0 * v7)));
    out_shade = tint_shade * mix(v1, vec3(0.36, 0.27, 0.32), v5) * v9;
    out_zenith = tint_zenith * mix(v1, vec3(0.7, 0.6, 0.45), v5) * v9;
    out_horizon = tint_horizon * v11 * v9;
}
#endif

#ifndef BAKEHOUSE_693647C3EF68
#define BAKEHOUSE_693647C3EF68
// Three tones: shade where `key` is under 0, a lilac half tone, and light. `pale` washes the shade out.
vec3 painted_cloud(vec3 tint_sun, vec3 tint_shade, vec3 tint_zenith, vec3 tint_horizon, float key, float pale) {
    vec3 v1 = tint_shade * mix(vec3(1.05, 1.25, 1.5), vec3(1.75, 1.85, 1.8), pale);
    vec3 v2 = mix(tint_shade * vec3(1.9, 1.8, 1.9), tint_sun, 0.3 + 0.35 * min(max(key, 0.0), 1.0));
    float v3 = min(max((key - (-0.14)) / 0.16, 0.0), 1.0);
    float v4 = min(max((key - 0.45) / 0.85, 0.0), 1.0);
    vec3 v5 = mix(vec3(1.05, 1.0, 0.98), vec3(1.9, 1.8, 1.6), v4 * v4 * (3.0 - 2.0 * v4));
    float v6 = min(max((key - 0.42) / 0.07, 0.0), 1.0);
    vec3 v7 = mix(mix(v1, v2, v3 * v3 * (3.0 - 2.0 * v3)), tint_sun * v5, v6 * v6 * (3.0 - 2.0 * v6));
    return v7;
}
#endif

#ifndef BAKEHOUSE_024A019F282D
#define BAKEHOUSE_024A019F282D
// Rolls what is brighter than 0.7 off towards 1.1, so that a sunlit cloud keeps its form with no tone mapping.
vec3 soft_white(vec3 color) {
    vec3 v1 = max(color - 0.7, vec3(0.0));
    return min(color, vec3(0.7)) + v1 / (v1 * 2.5 + 1.0);
}
#endif

#ifndef BAKEHOUSE_2AEA0D205489
#define BAKEHOUSE_2AEA0D205489
// Colours the baked light. Seen against the sun, what its beam reaches glows: a silver lining.
vec3 cloud_color(float sun, float sky, float facing, vec3 to_sun, vec3 tint_sun, vec3 tint_shade, float dusk, float toon) {
    vec3 sun1;
    vec3 shade2;
    vec3 zenith3;
    vec3 horizon4;
    tints_at(tint_sun, tint_shade, tint_shade, tint_shade, dusk, to_sun.z, facing, sun1, shade2, zenith3, horizon4);
    float v5 = 2.2 * exp2((facing - 1.0) * 3.0 * 1.442695) * min(max(sun * 1.5, 0.0), 1.0);
    float v6 = 1.0 + v5;
    vec3 result7 = painted_cloud(sun1, shade2, zenith3, horizon4, (sun * v6 - 0.17) * 1.7, min(max(sky * 1.6 - 0.3, 0.0), 1.0));
    vec3 v8 = mix(sun1 * (sun * v6 * 1.12) + shade2 * (sky * 0.85 + 0.3), result7, toon);
    vec3 result9 = soft_white(v8);
    return result9;
}
#endif

#ifndef BAKEHOUSE_D8B79B35E18E
#define BAKEHOUSE_D8B79B35E18E
float painted_edge(float alpha, float toon) {
    float v1 = min(max((alpha - 0.45) / 0.25, 0.0), 1.0);
    return mix(alpha, v1 * v1 * (3.0 - 2.0 * v1), toon);
}
#endif

#ifndef BAKEHOUSE_B1021DF7F6EC
#define BAKEHOUSE_B1021DF7F6EC
// The colour and the straight alpha of the cloud between the eye and a position, both in the box's space.
vec4 cloud_between(vec3 position, vec4 eye, float time, float thickness, float erode, vec3 drift, vec3 tint_sun, vec3 tint_shade, float dusk, float toon, vec3 to_sun, vec3 box_corner, float box_voxel, float box_extinction, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec2 volume_cell, vec2 volume_grid, float volume_frames, float volume_slices, float volume_wraps, float volume_loops, vec2 wisps_cell, vec2 wisps_grid, float wisps_frames, float wisps_slices, float wisps_wraps, float wisps_loops, sampler2D volume_map, sampler2D wisps_map) {
    float sun1;
    float sky2;
    float depth3;
    float alpha4;
    march_cloud(position, eye, time, thickness, erode, drift, box_corner, box_voxel, box_extinction, axes_x, axes_y, axes_z, volume_cell, volume_grid, volume_frames, volume_slices, volume_wraps, volume_loops, wisps_cell, wisps_grid, wisps_frames, wisps_slices, wisps_wraps, wisps_loops, volume_map, wisps_map, sun1, sky2, depth3, alpha4);
    vec3 result5 = view_ray(position, eye);
    vec3 result6 = to_blender_axes(result5, axes_x, axes_y, axes_z);
    vec3 result7 = cloud_color(sun1, sky2, dot(result6, to_sun), to_sun, tint_sun, tint_shade, dusk, toon);
    float result8 = painted_edge(alpha4, toon);
    return vec4(result7.x, result7.y, result7.z, result8);
}
#endif

uniform highp sampler2D volume_map;
uniform highp sampler2D wisps_map;
uniform float thickness;  // Scales the density. At 0 the cloud is gone. Start with 1.0.
uniform float erode;  // How much of the edge the drifting noise eats away. Start with 0.95.
uniform vec3 drift;  // The noise's turns a minute, the tiles that it rises a minute, and its twist in radians. Start with vec3(0.2, 4.0, 1.0).
uniform vec3 tint_sun;  // The colour of a cloud in full sun, by day. Start with vec3(1.0, 0.95, 0.87).
uniform vec3 tint_shade;  // The colour of a cloud that only the sky lights, by day. Start with vec3(0.23, 0.31, 0.46).
uniform float dusk;  // How far a low sun reddens and dims those colours. At 0 they are used as they are. Start with 1.0.
uniform float toon;  // From 0 for realistic to 1 for painted. Start with 0.0.

vec4 BakehouseCloud(vec3 position, vec4 eye, float time) {
    vec4 baked_result = cloud_between(position, eye, time, thickness, erode, drift, tint_sun, tint_shade, dusk, toon, BAKED_TO_SUN, BAKED_BOX_CORNER, BAKED_BOX_VOXEL, BAKED_BOX_EXTINCTION, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_VOLUME_CELL, BAKED_VOLUME_GRID, BAKED_VOLUME_FRAMES, BAKED_VOLUME_SLICES, BAKED_VOLUME_WRAPS, BAKED_VOLUME_LOOPS, BAKED_WISPS_CELL, BAKED_WISPS_GRID, BAKED_WISPS_FRAMES, BAKED_WISPS_SLICES, BAKED_WISPS_WRAPS, BAKED_WISPS_LOOPS, volume_map, wisps_map);
    return baked_result;
}

