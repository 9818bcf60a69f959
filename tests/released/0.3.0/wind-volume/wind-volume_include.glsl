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

#ifndef BAKEHOUSE_8AEBD3DEFA1E
#define BAKEHOUSE_8AEBD3DEFA1E
const vec3 BAKED_VOLUME_CORNER = vec3(-3.9177802, -0.29514888, 3.9297166);
#endif

#ifndef BAKEHOUSE_CC4F725C0C90
#define BAKEHOUSE_CC4F725C0C90
const float BAKED_VOLUME_EXTENT = 8.0;
#endif

#ifndef BAKEHOUSE_BACD31EFE0DB
#define BAKEHOUSE_BACD31EFE0DB
const float BAKED_VOLUME_START = 0.041666668;
#endif

#ifndef BAKEHOUSE_066E6F89F438
#define BAKEHOUSE_066E6F89F438
const float BAKED_VOLUME_RATE = 24.0;
#endif

#ifndef BAKEHOUSE_3A24FDD36C4E
#define BAKEHOUSE_3A24FDD36C4E
const float BAKED_VOLUME_ZERO = 0.0;
#endif

#ifndef BAKEHOUSE_892E22DACAD8
#define BAKEHOUSE_892E22DACAD8
const float BAKED_VOLUME_SCALE = 1.0;
#endif

#ifndef BAKEHOUSE_0D1B563ECE48
#define BAKEHOUSE_0D1B563ECE48
const vec2 BAKED_VOLUME_BOOK_CELL = vec2(8.0, 8.0);
#endif

#ifndef BAKEHOUSE_EC490E8A8FC9
#define BAKEHOUSE_EC490E8A8FC9
const vec2 BAKED_VOLUME_BOOK_GRID = vec2(5.0, 5.0);
#endif

#ifndef BAKEHOUSE_C0FE48606454
#define BAKEHOUSE_C0FE48606454
const float BAKED_VOLUME_BOOK_FRAMES = 6.0;
#endif

#ifndef BAKEHOUSE_6EACBA89C6D1
#define BAKEHOUSE_6EACBA89C6D1
const float BAKED_VOLUME_BOOK_SLICES = 4.0;
#endif

#ifndef BAKEHOUSE_EC56AB8DAEA6
#define BAKEHOUSE_EC56AB8DAEA6
const float BAKED_VOLUME_BOOK_WRAPS = 0.0;
#endif

#ifndef BAKEHOUSE_57A3714F7B0F
#define BAKEHOUSE_57A3714F7B0F
const float BAKED_VOLUME_BOOK_LOOPS = 1.0;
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

#ifndef BAKEHOUSE_210AEF3298F9
#define BAKEHOUSE_210AEF3298F9
// The local wind at a point of the world, in units a second, to be added to the global wind.
//
// It fades away towards the volume's sides and top, and under its floor.
vec3 volume_wind(vec3 the_point, float time, float playback_speed, float playback_offset, float playback_repeat, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 volume_corner, float volume_extent, float volume_start, float volume_rate, float volume_zero, float volume_scale, vec2 volume_book_cell, vec2 volume_book_grid, float volume_book_frames, float volume_book_slices, float volume_book_wraps, float volume_book_loops, sampler2D volume_map) {
    vec3 result1 = map_place(the_point, axes_x, axes_y, axes_z, volume_corner, volume_extent);
    vec3 v2 = result1 * volume_book_cell.x;
    float v3 = (time * playback_speed + playback_offset - volume_start) * volume_rate;
    float v4 = floor((v3 + 0.5) / volume_book_frames) * volume_book_frames * playback_repeat;
    vec4 result5 = flipbook_volume(volume_map, volume_book_cell, volume_book_grid, volume_book_frames, volume_book_slices, volume_book_wraps, volume_book_loops, vec3(result1.x, result1.y, v2.z / volume_book_slices), v3 - v4);
    float v6 = min(min(v2.x, volume_book_cell.x - v2.x), min(v2.y, volume_book_cell.y - v2.y));
    float v7 = (min(v6, min(v2.z + 2.0, volume_book_slices - v2.z)) - 0.0) / 2.0;
    float v8 = min(max(v7, 0.0), 1.0);
    vec3 v9 = (result5.xyz - volume_zero) * (volume_scale * (v8 * v8 * (3.0 - 2.0 * v8)));
    return v9;
}
#endif

uniform highp sampler2D volume_map;
uniform float playback_speed;  // The volume plays at time * playback_speed + playback_offset. Start with 1.0.
uniform float playback_offset;  // In seconds. Start with 0.0.
uniform float playback_repeat;  // 1 starts the volume again after its end, and 0 keeps its last frame. Start with 1.0.

vec3 BakehouseLocalWind(vec3 the_point, float time) {
    vec3 baked_result = volume_wind(the_point, time, playback_speed, playback_offset, playback_repeat, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_VOLUME_CORNER, BAKED_VOLUME_EXTENT, BAKED_VOLUME_START, BAKED_VOLUME_RATE, BAKED_VOLUME_ZERO, BAKED_VOLUME_SCALE, BAKED_VOLUME_BOOK_CELL, BAKED_VOLUME_BOOK_GRID, BAKED_VOLUME_BOOK_FRAMES, BAKED_VOLUME_BOOK_SLICES, BAKED_VOLUME_BOOK_WRAPS, BAKED_VOLUME_BOOK_LOOPS, volume_map);
    return baked_result;
}

