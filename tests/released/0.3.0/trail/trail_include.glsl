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

#ifndef BAKEHOUSE_43FF285E38A2
#define BAKEHOUSE_43FF285E38A2
const vec3 BAKED_TRAIL_CORNER = vec3(-1.3747305, 0.0, -0.9877378);
#endif

#ifndef BAKEHOUSE_4035CAB9FD65
#define BAKEHOUSE_4035CAB9FD65
const vec2 BAKED_TRAIL_SIZE = vec2(2.7485492, 1.9755198);
#endif

#ifndef BAKEHOUSE_807EC44BE53B
#define BAKEHOUSE_807EC44BE53B
const float BAKED_TRAIL_DEPTH = 0.45;
#endif

#ifndef BAKEHOUSE_0A0E6A479F2A
#define BAKEHOUSE_0A0E6A479F2A
const float BAKED_TRAIL_START = 0.041666668;
#endif

#ifndef BAKEHOUSE_0B26B1F6F412
#define BAKEHOUSE_0B26B1F6F412
const float BAKED_TRAIL_RATE = 24.0;
#endif

#ifndef BAKEHOUSE_D0824C4248EF
#define BAKEHOUSE_D0824C4248EF
const vec2 BAKED_TRAIL_BOOK_CELL = vec2(32.0, 23.0);
#endif

#ifndef BAKEHOUSE_AB2DBBC07991
#define BAKEHOUSE_AB2DBBC07991
const vec2 BAKED_TRAIL_BOOK_GRID = vec2(2.0, 3.0);
#endif

#ifndef BAKEHOUSE_CB0B49EBC697
#define BAKEHOUSE_CB0B49EBC697
const float BAKED_TRAIL_BOOK_FRAMES = 6.0;
#endif

#ifndef BAKEHOUSE_DF7A0F35DA53
#define BAKEHOUSE_DF7A0F35DA53
const float BAKED_TRAIL_BOOK_SLICES = 1.0;
#endif

#ifndef BAKEHOUSE_DF8D930A6760
#define BAKEHOUSE_DF8D930A6760
const float BAKED_TRAIL_BOOK_WRAPS = 0.0;
#endif

#ifndef BAKEHOUSE_5F803DAE87EB
#define BAKEHOUSE_5F803DAE87EB
const float BAKED_TRAIL_BOOK_LOOPS = 0.0;
#endif

#ifndef BAKEHOUSE_5F328BCEB3DB
#define BAKEHOUSE_5F328BCEB3DB
// How far an offset in the world goes in the map.
vec2 trail_uv(vec3 offset, vec2 size, vec3 axes_x, vec3 axes_y, vec3 axes_z) {
    return vec2(dot(offset, axes_x), -dot(offset, axes_y)) / size;
}
#endif

#ifndef BAKEHOUSE_89CD374C5B4D
#define BAKEHOUSE_89CD374C5B4D
float trail_frame(float time, vec3 trail_corner, vec2 trail_size, float trail_depth, float trail_start, float trail_rate, vec2 trail_book_cell, vec2 trail_book_grid, float trail_book_frames, float trail_book_slices, float trail_book_wraps, float trail_book_loops, float trail_speed, float trail_offset, float trail_repeat) {
    float v1 = (time * trail_speed + trail_offset - trail_start) * trail_rate;
    float v2 = floor((v1 + 0.5) / trail_book_frames) * trail_book_frames * trail_repeat;
    return v1 - v2;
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

#ifndef BAKEHOUSE_500D637174C2
#define BAKEHOUSE_500D637174C2
// Four reads, between slices and between frames.
vec4 flipbook_volume(sampler2D cells, vec2 book_cell, vec2 book_grid, float book_frames, float book_slices, float book_wraps, float book_loops, vec3 uvw, float frame) {
    float before1;
    float after2;
    float share3;
    between_steps(frame, book_frames, book_loops, before1, after2, share3);
    vec4 result4 = flipbook_slices(cells, book_cell, book_grid, book_frames, book_slices, book_wraps, book_loops, uvw, before1);
    vec4 result5 = flipbook_slices(cells, book_cell, book_grid, book_frames, book_slices, book_wraps, book_loops, uvw, after2);
    return mix(result4, result5, share3);
}
#endif

#ifndef BAKEHOUSE_463086D97C7D
#define BAKEHOUSE_463086D97C7D
// How a plant that is rooted at a point of the world leans, at a height above that: a direction times radians.
vec3 trail_bend(vec3 the_point, float height, float time, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 trail_corner, vec2 trail_size, float trail_depth, float trail_start, float trail_rate, vec2 trail_book_cell, vec2 trail_book_grid, float trail_book_frames, float trail_book_slices, float trail_book_wraps, float trail_book_loops, float trail_speed, float trail_offset, float trail_repeat, sampler2D bend_map) {
    vec2 result1 = trail_uv(the_point - trail_corner, trail_size, axes_x, axes_y, axes_z);
    float result2 = trail_frame(time, trail_corner, trail_size, trail_depth, trail_start, trail_rate, trail_book_cell, trail_book_grid, trail_book_frames, trail_book_slices, trail_book_wraps, trail_book_loops, trail_speed, trail_offset, trail_repeat);
    vec4 result3 = flipbook_volume(bend_map, trail_book_cell, trail_book_grid, trail_book_frames, trail_book_slices, trail_book_wraps, trail_book_loops, vec3(result1.x, result1.y, height / trail_depth), result2);
    vec4 v4 = (result3 * 255.0 - 128.0) * 0.012368475;
    return axes_x * v4.x + axes_y * v4.y;
}
#endif

uniform highp sampler2D bend_map;
uniform float trail_speed;  // The trail plays at time * trail_speed + trail_offset. With 0, the game sets its time. Start with 1.0.
uniform float trail_offset;  // In seconds. Start with 0.0.
uniform float trail_repeat;  // 1 starts the trail again after its end, and 0 keeps its last frame. Start with 1.0.

vec3 BakehouseBend(vec3 the_point, float height, float time) {
    vec3 baked_result = trail_bend(the_point, height, time, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_TRAIL_CORNER, BAKED_TRAIL_SIZE, BAKED_TRAIL_DEPTH, BAKED_TRAIL_START, BAKED_TRAIL_RATE, BAKED_TRAIL_BOOK_CELL, BAKED_TRAIL_BOOK_GRID, BAKED_TRAIL_BOOK_FRAMES, BAKED_TRAIL_BOOK_SLICES, BAKED_TRAIL_BOOK_WRAPS, BAKED_TRAIL_BOOK_LOOPS, trail_speed, trail_offset, trail_repeat, bend_map);
    return baked_result;
}

