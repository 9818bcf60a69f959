// Made by Bakehouse. Baking again overwrites this file.
// GLSL ES 3.00. Put "#version 300 es" before it, and "#define VERTEX" for the vertex stage.
// Upload images with their top row first, and draw both sides. The output is linear.
// With "#define BAKEHOUSE_LIBRARY" it has no main(), and ends in a function for each stage, for a shader of your own.
precision highp float;
precision highp sampler2D;

uniform highp sampler2D bend_map;
uniform float trail_speed;  // The trail plays at time * trail_speed + trail_offset. With 0, the game sets its time. Start with 1.0.
uniform float trail_offset;  // In seconds. Start with 0.0.
uniform float trail_repeat;  // 1 starts the trail again after its end, and 0 keeps its last frame. Start with 1.0.

const vec3 BAKED_AXES_X = vec3(1.0, 0.0, 0.0);
const vec3 BAKED_AXES_Y = vec3(0.0, 0.0, -1.0);
const vec3 BAKED_AXES_Z = vec3(0.0, 1.0, 0.0);
const vec3 BAKED_TRAIL_CORNER = vec3(-1.3747305, 0.0, -0.9877378);
const vec2 BAKED_TRAIL_SIZE = vec2(2.7485492, 1.9755198);
const float BAKED_TRAIL_DEPTH = 0.45;
const float BAKED_TRAIL_START = 0.041666668;
const float BAKED_TRAIL_RATE = 24.0;
const vec2 BAKED_TRAIL_BOOK_CELL = vec2(32.0, 23.0);
const vec2 BAKED_TRAIL_BOOK_GRID = vec2(2.0, 3.0);
const float BAKED_TRAIL_BOOK_FRAMES = 6.0;
const float BAKED_TRAIL_BOOK_SLICES = 1.0;
const float BAKED_TRAIL_BOOK_WRAPS = 0.0;
const float BAKED_TRAIL_BOOK_LOOPS = 0.0;

// How far an offset in the world goes in the map.
vec2 trail_uv(vec3 offset, vec2 size, vec3 axes_x, vec3 axes_y, vec3 axes_z) {
    return vec2(dot(offset, axes_x), -dot(offset, axes_y)) / size;
}

float trail_frame(float time, vec3 trail_corner, vec2 trail_size, float trail_depth, float trail_start, float trail_rate, vec2 trail_book_cell, vec2 trail_book_grid, float trail_book_frames, float trail_book_slices, float trail_book_wraps, float trail_book_loops, float trail_speed, float trail_offset, float trail_repeat) {
    float v1 = (time * trail_speed + trail_offset - trail_start) * trail_rate;
    float v2 = floor((v1 + 0.5) / trail_book_frames) * trail_book_frames * trail_repeat;
    return v1 - v2;
}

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

// One cell, whose top left corner is the UV (0, 0).
vec4 flipbook_cell(sampler2D cells, vec2 book_cell, vec2 book_grid, float book_frames, float book_slices, float book_wraps, float book_loops, vec2 uv, float index) {
    vec2 v1 = vec2(index - floor((index + 0.5) / book_grid.x) * book_grid.x, floor((index + 0.5) / book_grid.x));
    vec2 v2 = (book_wraps > 0.5 ? (uv - floor(uv)) * book_cell + 1.0 : min(max(uv * book_cell, vec2(0.5)), book_cell - 0.5));
    vec4 v3 = textureLod(cells, (v1 + v2 / (book_cell + 2.0 * book_wraps)) / book_grid, 0.0);
    return v3;
}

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

// How a plant that is rooted at a point of the world leans, at a height above that: a direction times radians.
vec3 trail_bend(vec3 the_point, float height, float time, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 trail_corner, vec2 trail_size, float trail_depth, float trail_start, float trail_rate, vec2 trail_book_cell, vec2 trail_book_grid, float trail_book_frames, float trail_book_slices, float trail_book_wraps, float trail_book_loops, float trail_speed, float trail_offset, float trail_repeat, sampler2D bend_map) {
    vec2 result1 = trail_uv(the_point - trail_corner, trail_size, axes_x, axes_y, axes_z);
    float result2 = trail_frame(time, trail_corner, trail_size, trail_depth, trail_start, trail_rate, trail_book_cell, trail_book_grid, trail_book_frames, trail_book_slices, trail_book_wraps, trail_book_loops, trail_speed, trail_offset, trail_repeat);
    vec4 result3 = flipbook_volume(bend_map, trail_book_cell, trail_book_grid, trail_book_frames, trail_book_slices, trail_book_wraps, trail_book_loops, vec3(result1.x, result1.y, height / trail_depth), result2);
    vec4 v4 = (result3 * 255.0 - 128.0) * 0.012368475;
    return axes_x * v4.x + axes_y * v4.y;
}

// Written as a change, so that no angle changes no bit.
vec3 rotated(vec3 the_vector, vec3 axis, float sine, float cosine) {
    vec3 v1 = cross(axis, the_vector);
    return the_vector + v1 * sine + cross(axis, v1) * (1.0 - cosine);
}

// A blade turns about its root by the trail's lean, less near the ground, which curves it.
void trodden_blade(vec3 position, vec3 normal, vec3 tangent, vec3 root, float time, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 trail_corner, vec2 trail_size, float trail_depth, float trail_start, float trail_rate, vec2 trail_book_cell, vec2 trail_book_grid, float trail_book_frames, float trail_book_slices, float trail_book_wraps, float trail_book_loops, float trail_speed, float trail_offset, float trail_repeat, sampler2D bend_map, out vec3 out_position, out vec3 out_normal, out vec3 out_tangent) {
    float v1 = dot(position - root, axes_z);
    vec3 result2 = trail_bend(root, v1, time, axes_x, axes_y, axes_z, trail_corner, trail_size, trail_depth, trail_start, trail_rate, trail_book_cell, trail_book_grid, trail_book_frames, trail_book_slices, trail_book_wraps, trail_book_loops, trail_speed, trail_offset, trail_repeat, bend_map);
    vec3 v3 = cross(axes_z, result2);
    vec3 v4 = v3 / max(sqrt(dot(v3, v3)), 0.000000000001);
    float v5 = sqrt(dot(result2, result2)) * (0.7 + 0.3 * sqrt(min(max(v1 / trail_depth, 0.0), 1.0)));
    vec3 result6 = rotated(position - root, v4, sin(v5), cos(v5));
    vec3 v7 = root + result6 + axes_z * max(0.1 * v1 - dot(result6, axes_z), 0.0);
    vec3 result8 = rotated(normal, v4, sin(v5), cos(v5));
    vec3 result9 = rotated(tangent, v4, sin(v5), cos(v5));
    out_position = v7;
    out_normal = result8;
    out_tangent = result9;
}

// A softened normal points upward, unless an engine has turned it round on a back face, which would be dark.
//
// It may also point away from the eye, where it would mirror the sky as a grey haze.
vec3 seen_normal(vec3 normal, vec3 up, vec3 to_eye) {
    vec3 v1 = normal * (float(dot(normal, up) < 0.0) > 0.5 ? -1.0 : 1.0);
    vec3 v2 = v1 + to_eye * max(0.35 - dot(v1, to_eye), 0.0);
    return v2 / max(sqrt(dot(v2, v2)), 0.000000000001);
}

vec3 grass_normal(vec3 position, vec3 normal, vec4 eye, vec3 axes_x, vec3 axes_y, vec3 axes_z) {
    vec3 v1 = eye.xyz - position * eye.w;
    vec3 result2 = seen_normal(normal, axes_z, v1 / max(sqrt(dot(v1, v1)), 0.000000000001));
    return result2;
}

// A blade that lies down shows its paler side, which is what makes a trail stand out in a meadow.
void blade_surface(vec3 position, vec3 normal, vec3 root, vec4 eye, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 vertex_color, out vec3 out_color, out float out_alpha, out vec3 out_normal, out vec3 out_point, out float out_occlusion, out float out_sunlight, out float out_roughness, out float out_metallic, out float out_translucency, out vec3 out_emission) {
    vec3 v1 = position - root;
    float v2 = 1.0 - dot(v1 / max(sqrt(dot(v1, v1)), 0.000000000001), axes_z);
    float v3 = min(max((v2 - 0.06) / 0.54, 0.0), 1.0);
    vec3 v4 = vec3(0.7, 0.7, 0.3) * (vertex_color.y * (v3 * v3 * (3.0 - 2.0 * v3)));
    vec3 result5 = grass_normal(position, normal, eye, axes_x, axes_y, axes_z);
    out_color = vertex_color + v4;
    out_alpha = 1.0;
    out_normal = result5;
    out_point = position;
    out_occlusion = 1.0;
    out_sunlight = 1.0;
    out_roughness = 0.65;
    out_metallic = 0.0;
    out_translucency = 0.15;
    out_emission = vec3(0.0, 0.0, 0.0);
}

// From the height of the lowest surface of the objects, the terrain's, and that surface's velocity, with Z up.
//
// The stamp is (heading X, heading Y, speed, clearance). Where there is no object, it is (0, 0, 0, 10000).
vec4 trail_stamp(float underside, float ground, vec3 velocity) {
    vec3 v1 = velocity / max(sqrt(dot(velocity, velocity)), 0.000000000001);
    vec4 v2 = vec4(v1.x, v1.y, sqrt(dot(velocity, velocity)), max(underside - ground, 0.0));
    return v2;
}

// 0 at the outermost of a map's `size` texels, and 1 from `fade` texels inside.
float trail_fade(vec2 texel, vec2 size, float fade) {
    vec2 v1 = min(texel, size - 1.0 - texel);
    float v2 = min(max((min(v1.x, v1.y) - 0.0) / (fade - 0.0), 0.0), 1.0);
    return v2 * v2 * (3.0 - 2.0 * v2);
}

void bend_widen_tap(float found_clearance, float found_best, float found_offset, sampler2D stamp_map, vec2 texel, vec2 stride, float steepness, out float out_clearance, out float out_best, out float out_offset) {
    vec4 v1 = texelFetch(stamp_map, clamp(ivec2(texel + stride * found_offset), ivec2(0), textureSize(stamp_map, 0) - ivec2(1)), 0);
    float v2 = v1.w + found_offset * found_offset * steepness;
    float v3 = (float(v2 < found_clearance) > 0.5 ? found_offset : found_best);
    out_clearance = min(v2, found_clearance);
    out_best = v3;
    out_offset = found_offset + 1.0;
}

// The stamp, widened by `reach` texels and pointing outwards there. `height` is the grass's.
//
// Run it with a `stride` along the rows, and then on its result with one along the columns.
vec4 bend_widen(sampler2D stamp_map, vec2 texel, vec2 stride, float reach, float height) {
    vec2 v1 = stride / reach;
    float found_clearance5 = 10000.0;
    float found_best6 = 0.0;
    float found_offset7 = -1.0;
    for (int i8 = 0; i8 < 3; i8++) {
        float clearance2;
        float best3;
        float offset4;
        bend_widen_tap(found_clearance5, found_best6, found_offset7, stamp_map, texel, stride, dot(v1, v1) * height, clearance2, best3, offset4);
        found_clearance5 = clearance2;
        found_best6 = best3;
        found_offset7 = offset4;
    }
    vec4 v9 = texelFetch(stamp_map, clamp(ivec2(texel + stride * found_best6), ivec2(0), textureSize(stamp_map, 0) - ivec2(1)), 0);
    vec2 v10 = v1 * (found_best6 * 1.5);
    return vec4(v9.x - v10.x, v9.y + v10.y, v9.z, found_clearance5);
}

// The damped spring's own solution, so that it is exact and stable at any frame rate.
vec4 bend_spring(vec4 state, vec4 below, vec4 below_next, float spring_frequency, float spring_damping, float spring_threshold, float spring_bend, float spring_height, float seconds) {
    float v1 = spring_frequency * 6.2831855;
    vec2 v2 = vec2(below.z - below_next.z, below.w - below_next.w) / (seconds * v1 * v1);
    vec2 v3 = vec2(state.x - below.x, state.y - below.y) - v2;
    float v4 = v1 * sqrt(1.0 - spring_damping * spring_damping);
    float v5 = v1 * spring_damping;
    float v6 = exp2(-v5 * seconds * 1.442695);
    float v7 = cos(v4 * seconds) * v6;
    float v8 = sin(v4 * seconds) * v6 / v4;
    vec2 v9 = vec2(state.z - below.z, state.w - below.w);
    vec2 v10 = v3 * (v7 + v5 * v8) + v9 * v8 + v2;
    vec2 v11 = v9 * (v7 - v5 * v8) - v3 * (v1 * v1 * v8);
    vec4 v12 = vec4(v10.x, v10.y, v11.x, v11.y) * float(0.000016 < dot(v10, v10) + dot(v11, v11) / (v1 * v1));
    return below_next + v12;
}

// Grass `seconds` later. The state is its lean in radians and that lean's velocity, and starts at 0.
//
// A layer springs towards the one `below`, which is given before and after its own update. For the lowest, both are 0.
void bend_update(vec4 state, vec4 stamp, vec4 below, vec4 below_next, float spring_frequency, float spring_damping, float spring_threshold, float spring_bend, float spring_height, float seconds, out vec4 out_state, out float out_held) {
    vec4 result1 = bend_spring(state, below, below_next, spring_frequency, spring_damping, spring_threshold, spring_bend, spring_height, seconds);
    vec2 v2 = vec2(state.x, state.y);
    float v3 = float(spring_threshold < stamp.z);
    vec2 v4 = v2 * 3.0 + vec2(stamp.x + 0.01, stamp.y) * v3;
    vec2 v5 = v4 / max(sqrt(dot(v4, v4)), 0.000000000001);
    float v6 = min(max(stamp.w / spring_height, 0.0), 1.0);
    float v7 = min(atan(sqrt(1.0 - v6 * v6), v6), spring_bend);
    float v8 = (v3 > 0.5 ? v7 : min(v7, sqrt(dot(v2, v2))));
    float v9 = float(dot(vec2(result1.x, result1.y), v5) < v8) * float(0.0 < v8);
    out_state = (v9 > 0.5 ? vec4(v5.x, v5.y, 0.0, 0.0) * v8 : result1);
    out_held = v9;
}

// What a bend map holds.
vec3 bend_texel(vec4 state, float held, float fade) {
    vec2 v1 = vec2(state.x, state.y);
    vec2 v2 = v1 * (fade * 127.0 / max(sqrt(dot(v1, v1)), 1.5707964)) + 128.0;
    vec2 v3 = v2 / 255.0;
    return vec3(v3.x, v3.y, held * float(0.0 < fade));
}

vec3 BakehouseBend(vec3 the_point, float height, float time) {
    vec3 baked_result = trail_bend(the_point, height, time, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_TRAIL_CORNER, BAKED_TRAIL_SIZE, BAKED_TRAIL_DEPTH, BAKED_TRAIL_START, BAKED_TRAIL_RATE, BAKED_TRAIL_BOOK_CELL, BAKED_TRAIL_BOOK_GRID, BAKED_TRAIL_BOOK_FRAMES, BAKED_TRAIL_BOOK_SLICES, BAKED_TRAIL_BOOK_WRAPS, BAKED_TRAIL_BOOK_LOOPS, trail_speed, trail_offset, trail_repeat, bend_map);
    return baked_result;
}

#ifdef BAKEHOUSE_LIBRARY
void bakehouse_vertex(vec3 position, vec3 normal, vec3 tangent, float time, vec2 uv1, vec2 uv2, out vec3 out_position, out vec3 out_normal, out vec3 out_tangent) {
    vec3 baked_position;
    vec3 baked_normal;
    vec3 baked_tangent;
    trodden_blade(position, normal, tangent, vec3(uv1.x, uv1.y, uv2.x), time, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_TRAIL_CORNER, BAKED_TRAIL_SIZE, BAKED_TRAIL_DEPTH, BAKED_TRAIL_START, BAKED_TRAIL_RATE, BAKED_TRAIL_BOOK_CELL, BAKED_TRAIL_BOOK_GRID, BAKED_TRAIL_BOOK_FRAMES, BAKED_TRAIL_BOOK_SLICES, BAKED_TRAIL_BOOK_WRAPS, BAKED_TRAIL_BOOK_LOOPS, trail_speed, trail_offset, trail_repeat, bend_map, baked_position, baked_normal, baked_tangent);
    out_position = baked_position;
    out_normal = baked_normal;
    out_tangent = baked_tangent;
}

void bakehouse_surface(vec3 position, vec3 normal, vec4 eye, vec3 vertex_color, vec2 uv1, vec2 uv2, out vec3 out_color, out float out_alpha, out vec3 out_normal, out vec3 out_point, out float out_occlusion, out float out_sunlight, out float out_roughness, out float out_metallic, out float out_translucency, out vec3 out_emission) {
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
    blade_surface(position, normal, vec3(uv1.x, uv1.y, uv2.x), eye, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, vertex_color, baked_color, baked_alpha, baked_normal, baked_point, baked_occlusion, baked_sunlight, baked_roughness, baked_metallic, baked_translucency, baked_emission);
    out_color = baked_color;
    out_alpha = baked_alpha;
    out_normal = baked_normal;
    out_point = baked_point;
    out_occlusion = baked_occlusion;
    out_sunlight = baked_sunlight;
    out_roughness = baked_roughness;
    out_metallic = baked_metallic;
    out_translucency = baked_translucency;
    out_emission = baked_emission;
}
#else
uniform mat4 modelMatrix;
uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;
uniform float time;  // In seconds.

#ifdef VERTEX
in vec3 position;
in vec3 normal;
in vec3 color;
in vec2 uv1;
in vec2 uv2;
in vec4 tangent;
out vec3 mesh_position;
out vec3 mesh_normal;
out vec3 mesh_color;
out vec2 mesh_uv1;
out vec2 mesh_uv2;
flat out vec4 mesh_eye;
flat out mat3 normal_to_world;

void main() {
    mat4 view_to_mesh = inverse(viewMatrix * modelMatrix);
    mesh_eye = projectionMatrix[3][3] > 0.5 ? view_to_mesh[2] : view_to_mesh[3];
    normal_to_world = transpose(inverse(mat3(modelMatrix)));
    vec3 baked_position;
    vec3 baked_normal;
    vec3 baked_tangent;
    trodden_blade(position, normal, tangent.xyz, vec3(uv1.x, uv1.y, uv2.x), time, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_TRAIL_CORNER, BAKED_TRAIL_SIZE, BAKED_TRAIL_DEPTH, BAKED_TRAIL_START, BAKED_TRAIL_RATE, BAKED_TRAIL_BOOK_CELL, BAKED_TRAIL_BOOK_GRID, BAKED_TRAIL_BOOK_FRAMES, BAKED_TRAIL_BOOK_SLICES, BAKED_TRAIL_BOOK_WRAPS, BAKED_TRAIL_BOOK_LOOPS, trail_speed, trail_offset, trail_repeat, bend_map, baked_position, baked_normal, baked_tangent);
    mesh_position = baked_position;
    mesh_normal = baked_normal;
    mesh_color = color;
    mesh_uv1 = uv1;
    mesh_uv2 = uv2;
    gl_Position = projectionMatrix * viewMatrix * modelMatrix * vec4(mesh_position, 1.0);
}
#else
uniform vec3 sunDirection;  // In the world, towards the sun.
uniform vec3 sunColor;
uniform vec3 ambientColor;
uniform float sunOcclusion;  // How much occlusion darkens the sun too. 0.7 suits most foliage.
in vec3 mesh_position;
in vec3 mesh_normal;
in vec3 mesh_color;
in vec2 mesh_uv1;
in vec2 mesh_uv2;
flat in vec4 mesh_eye;
flat in mat3 normal_to_world;
out vec4 fragColor;

void main() {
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
    blade_surface(mesh_position, normalize(mesh_normal) * (gl_FrontFacing ? 1.0 : -1.0), vec3(mesh_uv1.x, mesh_uv1.y, mesh_uv2.x), mesh_eye, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, mesh_color, baked_color, baked_alpha, baked_normal, baked_point, baked_occlusion, baked_sunlight, baked_roughness, baked_metallic, baked_translucency, baked_emission);
    if (baked_alpha < 0.5) discard;
    float facing = dot(normalize(normal_to_world * baked_normal), sunDirection);
    float sun = mix(max(facing, 0.0), max(-facing, 0.0), baked_translucency);
    sun *= mix(1.0, baked_occlusion, sunOcclusion) * baked_sunlight;
    fragColor = vec4(baked_color * (sunColor * sun + ambientColor * baked_occlusion) + baked_emission, 1.0);
    // The depth is the mesh's own.
}
#endif
#endif
