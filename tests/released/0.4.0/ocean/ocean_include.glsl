// Made by Bakehouse. Baking again overwrites this file.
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

#ifndef BAKEHOUSE_658FA5F03F4E
#define BAKEHOUSE_658FA5F03F4E
const vec2 BAKED_SEA_BOOK_CELL = vec2(32.0, 32.0);
#endif

#ifndef BAKEHOUSE_D4D37BF5E8CC
#define BAKEHOUSE_D4D37BF5E8CC
const vec2 BAKED_SEA_BOOK_GRID = vec2(4.0, 4.0);
#endif

#ifndef BAKEHOUSE_D737529634E7
#define BAKEHOUSE_D737529634E7
const float BAKED_SEA_BOOK_FRAMES = 16.0;
#endif

#ifndef BAKEHOUSE_7BE9B5B8815C
#define BAKEHOUSE_7BE9B5B8815C
const float BAKED_SEA_BOOK_SLICES = 1.0;
#endif

#ifndef BAKEHOUSE_2395C11438FD
#define BAKEHOUSE_2395C11438FD
const float BAKED_SEA_BOOK_WRAPS = 1.0;
#endif

#ifndef BAKEHOUSE_B757F6C7EBDD
#define BAKEHOUSE_B757F6C7EBDD
const float BAKED_SEA_BOOK_LOOPS = 1.0;
#endif

#ifndef BAKEHOUSE_6AA18B928DB6
#define BAKEHOUSE_6AA18B928DB6
const float BAKED_SEA_EXTENT = 70.2598;
#endif

#ifndef BAKEHOUSE_8B31ACB155C4
#define BAKEHOUSE_8B31ACB155C4
const float BAKED_SEA_RATE = 2.0655787;
#endif

#ifndef BAKEHOUSE_4F467CD2F597
#define BAKEHOUSE_4F467CD2F597
const float BAKED_SEA_ZERO = 0.0;
#endif

#ifndef BAKEHOUSE_7090BDF7ADEC
#define BAKEHOUSE_7090BDF7ADEC
const float BAKED_SEA_SCALE = 1.0;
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

#ifndef BAKEHOUSE_E4E25F1D4AB9
#define BAKEHOUSE_E4E25F1D4AB9
// Two reads of a flipbook with no slices. The first frame is 0.
vec4 flipbook_frames(sampler2D cells, vec2 book_cell, vec2 book_grid, float book_frames, float book_slices, float book_wraps, float book_loops, vec2 uv, float frame) {
    float before1;
    float after2;
    float share3;
    between_steps(frame, book_frames, book_loops, before1, after2, share3);
    vec4 result4 = flipbook_cell(cells, book_cell, book_grid, book_frames, book_slices, book_wraps, book_loops, uv, before1);
    vec4 result5 = flipbook_cell(cells, book_cell, book_grid, book_frames, book_slices, book_wraps, book_loops, uv, after2);
    return mix(result4, result5, share3);
}
#endif

#ifndef BAKEHOUSE_9D8068CE6E5F
#define BAKEHOUSE_9D8068CE6E5F
// How far the water that rests at a point has moved.
vec3 ocean_offset(vec3 the_point, float time, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec2 sea_book_cell, vec2 sea_book_grid, float sea_book_frames, float sea_book_slices, float sea_book_wraps, float sea_book_loops, float sea_extent, float sea_rate, float sea_zero, float sea_scale, sampler2D displacement_map) {
    vec2 v1 = vec2(dot(the_point, axes_x), -dot(the_point, axes_y)) / sea_extent;
    vec4 result2 = flipbook_frames(displacement_map, sea_book_cell, sea_book_grid, sea_book_frames, sea_book_slices, sea_book_wraps, sea_book_loops, v1, time * sea_rate);
    return (result2.xyz - sea_zero) * sea_scale;
}
#endif

#ifndef BAKEHOUSE_ED365DAA475E
#define BAKEHOUSE_ED365DAA475E
// Of the water that rests at a point, with its foam in W.
vec4 ocean_normal(vec3 the_point, float time, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec2 sea_book_cell, vec2 sea_book_grid, float sea_book_frames, float sea_book_slices, float sea_book_wraps, float sea_book_loops, float sea_extent, float sea_rate, float sea_zero, float sea_scale, sampler2D normal_map) {
    vec2 v1 = vec2(dot(the_point, axes_x), -dot(the_point, axes_y)) / sea_extent;
    vec4 result2 = flipbook_frames(normal_map, sea_book_cell, sea_book_grid, sea_book_frames, sea_book_slices, sea_book_wraps, sea_book_loops, v1, time * sea_rate);
    vec3 v3 = result2.xyz * 2.0 - 1.0;
    vec3 v4 = v3 / max(sqrt(dot(v3, v3)), 0.000000000001);
    return vec4(v4.x, v4.y, v4.z, result2.w);
}
#endif

#ifndef BAKEHOUSE_8CEF40BC4317
#define BAKEHOUSE_8CEF40BC4317
vec3 nearer_origin(vec3 guess, vec3 the_point, float time, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec2 sea_book_cell, vec2 sea_book_grid, float sea_book_frames, float sea_book_slices, float sea_book_wraps, float sea_book_loops, float sea_extent, float sea_rate, float sea_zero, float sea_scale, sampler2D displacement_map) {
    vec3 result1 = ocean_offset(guess, time, axes_x, axes_y, axes_z, sea_book_cell, sea_book_grid, sea_book_frames, sea_book_slices, sea_book_wraps, sea_book_loops, sea_extent, sea_rate, sea_zero, sea_scale, displacement_map);
    return the_point - result1;
}
#endif

#ifndef BAKEHOUSE_3E3D23BB21DB
#define BAKEHOUSE_3E3D23BB21DB
// Of the moved surface, straight over or under a point.
float ocean_height(vec3 the_point, float time, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec2 sea_book_cell, vec2 sea_book_grid, float sea_book_frames, float sea_book_slices, float sea_book_wraps, float sea_book_loops, float sea_extent, float sea_rate, float sea_zero, float sea_scale, sampler2D displacement_map) {
    vec3 guess2 = the_point;
    for (int i3 = 0; i3 < 4; i3++) {
        vec3 result1 = nearer_origin(guess2, the_point, time, axes_x, axes_y, axes_z, sea_book_cell, sea_book_grid, sea_book_frames, sea_book_slices, sea_book_wraps, sea_book_loops, sea_extent, sea_rate, sea_zero, sea_scale, displacement_map);
        guess2 = result1;
    }
    return dot(the_point - guess2, axes_z);
}
#endif

uniform highp sampler2D displacement_map;
uniform highp sampler2D normal_map;

vec3 BakehouseOceanOffset(vec3 the_point, float time) {
    vec3 baked_result = ocean_offset(the_point, time, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_SEA_BOOK_CELL, BAKED_SEA_BOOK_GRID, BAKED_SEA_BOOK_FRAMES, BAKED_SEA_BOOK_SLICES, BAKED_SEA_BOOK_WRAPS, BAKED_SEA_BOOK_LOOPS, BAKED_SEA_EXTENT, BAKED_SEA_RATE, BAKED_SEA_ZERO, BAKED_SEA_SCALE, displacement_map);
    return baked_result;
}

vec4 BakehouseOceanNormal(vec3 the_point, float time) {
    vec4 baked_result = ocean_normal(the_point, time, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_SEA_BOOK_CELL, BAKED_SEA_BOOK_GRID, BAKED_SEA_BOOK_FRAMES, BAKED_SEA_BOOK_SLICES, BAKED_SEA_BOOK_WRAPS, BAKED_SEA_BOOK_LOOPS, BAKED_SEA_EXTENT, BAKED_SEA_RATE, BAKED_SEA_ZERO, BAKED_SEA_SCALE, normal_map);
    return baked_result;
}

float BakehouseOceanHeight(vec3 the_point, float time) {
    float baked_result = ocean_height(the_point, time, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_SEA_BOOK_CELL, BAKED_SEA_BOOK_GRID, BAKED_SEA_BOOK_FRAMES, BAKED_SEA_BOOK_SLICES, BAKED_SEA_BOOK_WRAPS, BAKED_SEA_BOOK_LOOPS, BAKED_SEA_EXTENT, BAKED_SEA_RATE, BAKED_SEA_ZERO, BAKED_SEA_SCALE, displacement_map);
    return baked_result;
}

