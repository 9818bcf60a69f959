// Made by Bakehouse. Baking again overwrites this file.
#ifndef BAKEHOUSE_F603600BAB2F
#define BAKEHOUSE_F603600BAB2F
const vec4 BAKED_FACE_MIRROR = vec4(0.0, 0.0, 0.0, 1.0);
#endif

#ifndef BAKEHOUSE_0113909AD833
#define BAKEHOUSE_0113909AD833
// The light's angle about the head, from -1 to 1. From straight above or below, it counts as in front.
float face_bearing(vec3 to_light, vec3 face_forward, vec3 face_up) {
    vec3 v1 = to_light / max(sqrt(dot(to_light, to_light)), 0.000000000001);
    vec3 v2 = face_up / max(sqrt(dot(face_up, face_up)), 0.000000000001);
    vec3 v3 = cross(v2, face_forward);
    vec3 v4 = v3 / max(sqrt(dot(v3, v3)), 0.000000000001);
    vec2 v5 = vec2(dot(v1, cross(v4, v2)), dot(v1, v4));
    float v6 = min(max((sqrt(dot(v5, v5)) - 0.0) / 0.25, 0.0), 1.0);
    float v7 = atan(v5.y + 0.000000001, v5.x) / 3.1415927 * (v6 * v6 * (3.0 - 2.0 * v6));
    return v7;
}
#endif

#ifndef BAKEHOUSE_99796329A1CF
#define BAKEHOUSE_99796329A1CF
// The angles at which this point falls into the crisp and the soft shadow, for light from that side.
//
// The mirror is the line dot(xy, uv) = z. Where xy is 0, blue and alpha hold the other side. Red and green are for
// bearings with the sign of w.
vec2 face_angles(sampler2D face_map, vec2 uv, vec4 face_mirror, float bearing) {
    float v1 = float(bearing * face_mirror.w < 0.0);
    vec2 v2 = vec2(face_mirror.x, face_mirror.y);
    vec4 v3 = textureLod(face_map, uv - v2 * (2.0 * v1 * (dot(v2, uv) - face_mirror.z)), 0.0);
    vec2 v4 = (v1 * float(dot(v2, v2) < 0.5) > 0.5 ? vec2(v3.z, v3.w) : vec2(v3.x, v3.y));
    return v4;
}
#endif

#ifndef BAKEHOUSE_D3876D76CDC3
#define BAKEHOUSE_D3876D76CDC3
// It narrows towards the front and the back, so that nothing jumps as the light changes sides.
float face_edge(float falls_at, float angle, float width) {
    float v1 = min(max(angle, 0.0009765625), 0.99902344);
    float v2 = min(width + 0.00001, min(v1, 1.0 - v1));
    float v3 = -v2;
    float v4 = min(max((falls_at - v1 - v3) / (v2 - v3), 0.0), 1.0);
    return v4 * v4 * (3.0 - 2.0 * v4);
}
#endif

#ifndef BAKEHOUSE_EE7D55ED7904
#define BAKEHOUSE_EE7D55ED7904
// The face's crisp pattern of light, with the nose's shadow, and its soft transition.
void face_light(sampler2D face_map, vec2 uv, vec3 to_light, vec3 face_forward, vec3 face_up, vec4 face_mirror, float face_softness, out float out_crisp, out float out_soft) {
    float result1 = face_bearing(to_light, face_forward, face_up);
    vec2 result2 = face_angles(face_map, uv, face_mirror, result1);
    float result3 = face_edge(result2.x, abs(result1), face_softness / 30.0);
    float result4 = face_edge(result2.y, abs(result1), face_softness);
    out_crisp = result3;
    out_soft = result4;
}
#endif

#ifndef BAKEHOUSE_B04B5D9D67D5
#define BAKEHOUSE_B04B5D9D67D5
// The crisp and the soft light, each 1 where it is lit. The UV has (0, 0) at the map's top left.
vec2 face_shadow(sampler2D face_map, vec2 uv, vec3 to_light, vec3 face_forward, vec3 face_up, vec4 face_mirror, float face_softness) {
    float crisp1;
    float soft2;
    face_light(face_map, uv, to_light, face_forward, face_up, face_mirror, face_softness, crisp1, soft2);
    return vec2(crisp1, soft2);
}
#endif

uniform highp sampler2D face_map;
uniform float face_softness;  // Half the width of the face's soft shadow, as a share of half a turn Start with 0.1.
uniform vec3 face_forward;  // Where the face looks, in the mesh's space. Set it as the head turns Start with vec3(0.0, 0.0, 1.0).
uniform vec3 face_up;  // Where the top of the head points, in the mesh's space. Set it as the head turns Start with vec3(0.0, 1.0, 0.0).

vec2 BakehouseFaceShadow(vec2 uv, vec3 to_light) {
    vec2 baked_result = face_shadow(face_map, uv, to_light, face_forward, face_up, BAKED_FACE_MIRROR, face_softness);
    return baked_result;
}

