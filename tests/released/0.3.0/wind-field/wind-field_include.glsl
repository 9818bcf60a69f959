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

#ifndef BAKEHOUSE_0FC9FE220531
#define BAKEHOUSE_0FC9FE220531
const vec3 BAKED_FIELD_CORNER = vec3(-1.0, 0.0, 1.0);
#endif

#ifndef BAKEHOUSE_B81F77B0BAA7
#define BAKEHOUSE_B81F77B0BAA7
const float BAKED_FIELD_EXTENT = 2.0;
#endif

#ifndef BAKEHOUSE_5AA22388C7DD
#define BAKEHOUSE_5AA22388C7DD
const float BAKED_FIELD_START = 0.0;
#endif

#ifndef BAKEHOUSE_BA68E5835715
#define BAKEHOUSE_BA68E5835715
const float BAKED_FIELD_RATE = 2.6666667;
#endif

#ifndef BAKEHOUSE_529B2868007A
#define BAKEHOUSE_529B2868007A
const float BAKED_FIELD_ZERO = 0.0;
#endif

#ifndef BAKEHOUSE_03A84D56BE65
#define BAKEHOUSE_03A84D56BE65
const float BAKED_FIELD_SCALE = 1.0;
#endif

#ifndef BAKEHOUSE_80E70E5B510A
#define BAKEHOUSE_80E70E5B510A
const vec2 BAKED_FIELD_BOOK_CELL = vec2(16.0, 16.0);
#endif

#ifndef BAKEHOUSE_28A8D1875402
#define BAKEHOUSE_28A8D1875402
const vec2 BAKED_FIELD_BOOK_GRID = vec2(4.0, 4.0);
#endif

#ifndef BAKEHOUSE_2E74ED173F34
#define BAKEHOUSE_2E74ED173F34
const float BAKED_FIELD_BOOK_FRAMES = 16.0;
#endif

#ifndef BAKEHOUSE_D72B4D7F8543
#define BAKEHOUSE_D72B4D7F8543
const float BAKED_FIELD_BOOK_SLICES = 1.0;
#endif

#ifndef BAKEHOUSE_52FF4BDC4760
#define BAKEHOUSE_52FF4BDC4760
const float BAKED_FIELD_BOOK_WRAPS = 1.0;
#endif

#ifndef BAKEHOUSE_36E6D1761A59
#define BAKEHOUSE_36E6D1761A59
const float BAKED_FIELD_BOOK_LOOPS = 1.0;
#endif

#ifndef BAKEHOUSE_6C9FFE685CEE
#define BAKEHOUSE_6C9FFE685CEE
const float BAKED_FINE_STRENGTH = 0.3;
#endif

#ifndef BAKEHOUSE_27050EB8F5CF
#define BAKEHOUSE_27050EB8F5CF
const float BAKED_FINE_REPEATS = 1.0;
#endif

#ifndef BAKEHOUSE_A6A19719CD7E
#define BAKEHOUSE_A6A19719CD7E
const float BAKED_FINE_SWINGS = 7.0;
#endif

#ifndef BAKEHOUSE_42479EC27F9C
#define BAKEHOUSE_42479EC27F9C
// From the mesh's axes to Z up.
vec3 to_blender_axes(vec3 the_vector, vec3 axes_x, vec3 axes_y, vec3 axes_z) {
    vec3 v1 = vec3(dot(the_vector, axes_x), dot(the_vector, axes_y), dot(the_vector, axes_z));
    return v1;
}
#endif

#ifndef BAKEHOUSE_25B9FAD766AF
#define BAKEHOUSE_25B9FAD766AF
// The UV in a cell, which is seen from above with Blender's Y up, and the height in the same measure.
vec3 map_place(vec3 the_point, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 corner, float extent) {
    vec3 result1 = to_blender_axes(the_point - corner, axes_x, axes_y, axes_z);
    vec3 v2 = result1 / extent;
    return vec3(v2.x, 1.0 - v2.y, v2.z);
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

#ifndef BAKEHOUSE_A6D091FB285E
#define BAKEHOUSE_A6D091FB285E
// The global wind without its fine noise, in units a second. It is the same at every height.
vec3 broad_wind(vec3 the_point, float time, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 field_corner, float field_extent, float field_start, float field_rate, float field_zero, float field_scale, vec2 field_book_cell, vec2 field_book_grid, float field_book_frames, float field_book_slices, float field_book_wraps, float field_book_loops, sampler2D field_map) {
    vec3 result1 = map_place(the_point, axes_x, axes_y, axes_z, field_corner, field_extent);
    vec4 result2 = flipbook_frames(field_map, field_book_cell, field_book_grid, field_book_frames, field_book_slices, field_book_wraps, field_book_loops, vec2(result1.x, result1.y), (time - field_start) * field_rate);
    return (result2.xyz - field_zero) * field_scale;
}
#endif

#ifndef BAKEHOUSE_2CD2CAD0EE6B
#define BAKEHOUSE_2CD2CAD0EE6B
// With the fine noise. Two noises that take turns make every spot swing at a phase of its own.
vec3 ruffled(vec3 broad, vec3 the_point, float time, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 field_corner, float field_extent, float field_start, float field_rate, float field_zero, float field_scale, vec2 field_book_cell, vec2 field_book_grid, float field_book_frames, float field_book_slices, float field_book_wraps, float field_book_loops, float fine_strength, float fine_repeats, float fine_swings, sampler2D fine_map) {
    vec3 result1 = map_place(the_point, axes_x, axes_y, axes_z, field_corner, field_extent);
    vec2 v2 = vec2(result1.x, result1.y);
    vec4 v3 = textureLod(fine_map, (v2 - floor(v2)) * fine_repeats, 0.0) - 0.5;
    float v4 = time * field_rate / field_book_frames;
    float v5 = (v4 - floor(v4)) * fine_swings;
    float v6 = (v5 - floor(v5)) * 6.2831855;
    float v7 = cos(v6) * (fine_strength * 8.0);
    float v8 = sin(v6) * (fine_strength * 8.0);
    vec3 v9 = broad * (1.0 + (v3.x * v7 + v3.y * v8)) + cross(axes_z, broad) * (v3.z * v7 + v3.w * v8);
    return v9;
}
#endif

#ifndef BAKEHOUSE_71D57047E001
#define BAKEHOUSE_71D57047E001
// The global wind at a point of the world, in units a second.
vec3 field_wind(vec3 the_point, float time, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 field_corner, float field_extent, float field_start, float field_rate, float field_zero, float field_scale, vec2 field_book_cell, vec2 field_book_grid, float field_book_frames, float field_book_slices, float field_book_wraps, float field_book_loops, float fine_strength, float fine_repeats, float fine_swings, sampler2D field_map, sampler2D fine_map) {
    vec3 result1 = broad_wind(the_point, time, axes_x, axes_y, axes_z, field_corner, field_extent, field_start, field_rate, field_zero, field_scale, field_book_cell, field_book_grid, field_book_frames, field_book_slices, field_book_wraps, field_book_loops, field_map);
    vec3 result2 = ruffled(result1, the_point, time, axes_x, axes_y, axes_z, field_corner, field_extent, field_start, field_rate, field_zero, field_scale, field_book_cell, field_book_grid, field_book_frames, field_book_slices, field_book_wraps, field_book_loops, fine_strength, fine_repeats, fine_swings, fine_map);
    return result2;
}
#endif

uniform highp sampler2D field_map;
uniform highp sampler2D fine_map;

vec3 BakehouseWind(vec3 the_point, float time) {
    vec3 baked_result = field_wind(the_point, time, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_FIELD_CORNER, BAKED_FIELD_EXTENT, BAKED_FIELD_START, BAKED_FIELD_RATE, BAKED_FIELD_ZERO, BAKED_FIELD_SCALE, BAKED_FIELD_BOOK_CELL, BAKED_FIELD_BOOK_GRID, BAKED_FIELD_BOOK_FRAMES, BAKED_FIELD_BOOK_SLICES, BAKED_FIELD_BOOK_WRAPS, BAKED_FIELD_BOOK_LOOPS, BAKED_FINE_STRENGTH, BAKED_FINE_REPEATS, BAKED_FINE_SWINGS, field_map, fine_map);
    return baked_result;
}

