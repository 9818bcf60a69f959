// Made by Bakehouse. Baking again overwrites this file.
#ifndef BAKEHOUSE_4945F9BE1E86
#define BAKEHOUSE_4945F9BE1E86
const float BAKED_UNITS_PER_METRE = 1.0;
#endif

#ifndef BAKEHOUSE_996D6CCA4A92
#define BAKEHOUSE_996D6CCA4A92
// Where to read the scene's depth for the rim: outwards along the normal, by the same width all round.
//
// `half_view` is half the picture's width and height at depth 1.
vec2 depth_rim_offset(vec3 view_normal, float depth, vec2 half_view, float units_per_metre, float depth_rim_width) {
    vec3 v1 = vec3(view_normal.x, view_normal.y, 0.0);
    vec3 v2 = v1 / max(sqrt(dot(v1, v1)), 0.000000000001);
    vec2 v3 = vec2(v2.x, v2.y) * (depth_rim_width * units_per_metre) / (half_view * (2.0 * max(depth, 0.0001)));
    return v3;
}
#endif

#ifndef BAKEHOUSE_E921347A6051
#define BAKEHOUSE_E921347A6051
// 1 where the scene falls away just outside this pixel: a rim of even width, also on flat faces.
float depth_rim(float depth, float depth_there, float units_per_metre, float depth_rim_step) {
    float v1 = depth_rim_step * units_per_metre;
    float v2 = min(max((depth_there - depth - v1) / (v1 * 1.5 - v1), 0.0), 1.0);
    return v2 * v2 * (3.0 - 2.0 * v2);
}
#endif

#ifndef BAKEHOUSE_F25491F6D831
#define BAKEHOUSE_F25491F6D831
// Where to read the depth for the fringe's shadow: towards the light, which is given in the camera's space.
vec2 screen_fringe_offset(vec3 view_light, float depth, vec2 half_view, float units_per_metre, float screen_fringe_length) {
    vec2 v1 = vec2(view_light.x, view_light.y) * (screen_fringe_length * units_per_metre);
    return v1 / (half_view * (2.0 * max(depth, 0.0001)));
}
#endif

#ifndef BAKEHOUSE_B65130F059C3
#define BAKEHOUSE_B65130F059C3
// 1 where something hangs just in front of the face there. A buffer of the hair alone gives the cleanest shadow.
//
// The gap is taken from the face's tangent plane, or a cheek that slopes away from the light would shade itself.
float screen_fringe_shadow(vec3 view_normal, vec3 view_light, float depth, float depth_there, float units_per_metre, float screen_fringe_length, float screen_fringe_gap) {
    float v1 = (view_normal.x * view_light.x + view_normal.y * view_light.y) / max(view_normal.z, 0.05);
    float v2 = (depth - depth_there) / units_per_metre + min(v1, 0.0) * screen_fringe_length;
    float v3 = screen_fringe_length * 0.3;
    float v4 = min(max((v2 - v3) / (v3 * 1.3 - v3), 0.0), 1.0);
    float v5 = screen_fringe_gap * 0.8;
    float v6 = min(max((v2 - v5) / (screen_fringe_gap - v5), 0.0), 1.0);
    float v7 = v4 * v4 * (3.0 - 2.0 * v4) * (1.0 - v6 * v6 * (3.0 - 2.0 * v6));
    return v7;
}
#endif

uniform float depth_rim_width;  // The depth rim's width, in metres at the character. Start with 0.01.
uniform float depth_rim_step;  // The least step in depth that gets a rim, in metres. Start with 0.08.
uniform float screen_fringe_length;  // How far the screen-space fringe shadow falls, in metres. Start with 0.012.
uniform float screen_fringe_gap;  // Hair that is farther in front of the face casts no such shadow, in metres. Start with 0.08.

vec2 BakehouseDepthRimOffset(vec3 view_normal, float depth, vec2 half_view) {
    vec2 baked_result = depth_rim_offset(view_normal, depth, half_view, BAKED_UNITS_PER_METRE, depth_rim_width);
    return baked_result;
}

float BakehouseDepthRim(float depth, float depth_there) {
    float baked_result = depth_rim(depth, depth_there, BAKED_UNITS_PER_METRE, depth_rim_step);
    return baked_result;
}

vec2 BakehouseScreenFringeOffset(vec3 view_light, float depth, vec2 half_view) {
    vec2 baked_result = screen_fringe_offset(view_light, depth, half_view, BAKED_UNITS_PER_METRE, screen_fringe_length);
    return baked_result;
}

float BakehouseScreenFringeShadow(vec3 view_normal, vec3 view_light, float depth, float depth_there) {
    float baked_result = screen_fringe_shadow(view_normal, view_light, depth, depth_there, BAKED_UNITS_PER_METRE, screen_fringe_length, screen_fringe_gap);
    return baked_result;
}

