// Made by Bakehouse. Baking again overwrites this file.
#ifndef BAKEHOUSE_DBD8D835BA3D
#define BAKEHOUSE_DBD8D835BA3D
// What lies of a capsule's axis beyond the plane through a point, as seen from that point.
void stretch_ahead(vec3 the_point, vec3 direction, vec4 capsule_start, vec3 capsule_end, out vec3 out_start, out vec3 out_end, out float out_is_there) {
    vec3 v1 = capsule_start.xyz - the_point;
    vec3 v2 = capsule_end - the_point;
    float v3 = dot(v1, direction);
    float v4 = dot(v2, direction);
    float v5 = max(abs(v4 - v3), 0.000000001);
    out_start = mix(v1, v2, min(max(-v3 / v5, 0.0), 1.0));
    out_end = mix(v2, v1, min(max(-v4 / v5, 0.0), 1.0));
    out_is_there = float(0.0 < max(v3, v4));
}
#endif

#ifndef BAKEHOUSE_BC237D0186B9
#define BAKEHOUSE_BC237D0186B9
// How much of a unit disc lies between its middle and a straight edge.
float disc_share(float edge) {
    float v1 = min(max(edge, -1.0), 1.0);
    return v1 * (0.66 - 0.16 * v1 * v1);
}
#endif

#ifndef BAKEHOUSE_0F544C7E2174
#define BAKEHOUSE_0F544C7E2174
// How much of a round light a capsule's outline hides: a strip of it, or less where the capsule is short.
float hidden_share(float miss, float radius, float half_length, float light_radius) {
    float result1 = disc_share((radius - miss) / light_radius);
    float result2 = disc_share((radius + miss) / light_radius);
    float result3 = disc_share((half_length + radius * 0.85) / light_radius);
    return (result1 + result2) * 2.0 * result3;
}
#endif

#ifndef BAKEHOUSE_F9BF9B9FBD64
#define BAKEHOUSE_F9BF9B9FBD64
// The share of a round light that reaches a point. The spread is the tangent of half its angle.
float capsule_shadow(vec3 the_point, vec3 to_light, float light_spread, vec4 capsule_start, vec3 capsule_end) {
    vec3 start1;
    vec3 end2;
    float is_there3;
    stretch_ahead(the_point, to_light, capsule_start, capsule_end, start1, end2, is_there3);
    float v4 = dot(start1, to_light);
    vec3 v5 = start1 - to_light * v4;
    float v6 = dot(end2, to_light);
    vec3 v7 = end2 - to_light * v6;
    float v8 = max(v4 * light_spread, capsule_start.w * 0.001 + 0.000000001);
    vec3 v9 = v5 / (capsule_start.w + v8);
    float v10 = max(v6 * light_spread, capsule_start.w * 0.001 + 0.000000001);
    vec3 v11 = v7 / (capsule_start.w + v10) - v9;
    float v12 = min(max(-dot(v9, v11) / max(dot(v11, v11), 0.000000001), 0.0), 1.0);
    float v13 = v12 * (capsule_start.w + v8) / mix(capsule_start.w + v10, capsule_start.w + v8, v12);
    vec3 v14 = mix(v5, v7, v13);
    vec3 v15 = v7 - v5;
    float v16 = sqrt(dot(v15, v15)) / 2.0;
    float result17 = hidden_share(sqrt(dot(v14, v14)), capsule_start.w, v16, mix(v8, v10, v13));
    float v18 = float(v6 < v4);
    vec3 v19 = mix(v5, v7, v18);
    float result20 = hidden_share(sqrt(dot(v19, v19)), capsule_start.w, v16, mix(v8, v10, v18));
    return 1.0 - max(result17, result20) * is_there3;
}
#endif

#ifndef BAKEHOUSE_673CD3740833
#define BAKEHOUSE_673CD3740833
// The share of the light that reaches a point. The direction towards it must be of unit length.
float capsules_shadow(vec3 the_point, vec3 to_light, float light_angle, vec4 capsule_n0_start, vec3 capsule_n0_end, vec4 capsule_n1_start, vec3 capsule_n1_end, vec4 capsule_n2_start, vec3 capsule_n2_end) {
    float v1 = light_angle * 0.008726646;
    float v2 = sin(v1) / cos(v1);
    float result3 = capsule_shadow(the_point, to_light, v2, capsule_n0_start, capsule_n0_end);
    float result4 = capsule_shadow(the_point, to_light, v2, capsule_n1_start, capsule_n1_end);
    float result5 = capsule_shadow(the_point, to_light, v2, capsule_n2_start, capsule_n2_end);
    float v6 = result3 * result4 * result5 + min(min(result3, result4), result5);
    return v6 / 2.0;
}
#endif

#ifndef BAKEHOUSE_0513D5488D8F
#define BAKEHOUSE_0513D5488D8F
// The share of an even sky's light that reaches a surface: one less the form factors of a tube and its caps.
float capsule_occlusion(vec3 the_point, vec3 normal, vec4 capsule_start, vec3 capsule_end) {
    vec3 start1;
    vec3 end2;
    float is_there3;
    stretch_ahead(the_point, normal, capsule_start, capsule_end, start1, end2, is_there3);
    vec3 v4 = capsule_end - capsule_start.xyz;
    vec3 v5 = v4 / max(sqrt(dot(v4, v4)), 0.000000000001);
    float v6 = dot(start1, v5);
    vec3 v7 = start1 - v5 * v6;
    float v8 = max(sqrt(dot(v7, v7)), capsule_start.w + 0.000000001);
    float v9 = dot(end2, v5);
    float v10 = 1.0 / (v9 * v9 + v8 * v8);
    float v11 = 1.0 / (v6 * v6 + v8 * v8);
    float v12 = dot(v7, normal) / v8 * (atan(v9, v8) - atan(v6, v8) + v8 * (v9 * v10 - v6 * v11));
    float v13 = (v12 + dot(v5, normal) * (v9 * v9 * v10 - v6 * v6 * v11)) * capsule_start.w;
    float v14 = max(dot(start1, start1), capsule_start.w * capsule_start.w + 0.000000001);
    float v15 = max(dot(end2, end2), capsule_start.w * capsule_start.w + 0.000000001);
    float v16 = dot(start1, normal) * (sqrt(v14) + v6) / (v14 * v14) + dot(end2, normal) * (sqrt(v15) - v9) / (v15 * v15);
    float v17 = v13 / (v8 * 3.1415927) + v16 * capsule_start.w * capsule_start.w / 2.0;
    return 1.0 - min(max(v17, 0.0), 1.0) * is_there3;
}
#endif

#ifndef BAKEHOUSE_1D67E24AA838
#define BAKEHOUSE_1D67E24AA838
// The share of the sky's light that reaches a surface.
float capsules_occlusion(vec3 the_point, vec3 normal, vec4 capsule_n0_start, vec3 capsule_n0_end, vec4 capsule_n1_start, vec3 capsule_n1_end, vec4 capsule_n2_start, vec3 capsule_n2_end) {
    float result1 = capsule_occlusion(the_point, normal, capsule_n0_start, capsule_n0_end);
    float result2 = capsule_occlusion(the_point, normal, capsule_n1_start, capsule_n1_end);
    float result3 = capsule_occlusion(the_point, normal, capsule_n2_start, capsule_n2_end);
    float v4 = result1 * result2 * result3 + min(min(result1, result2), result3);
    return v4 / 2.0;
}
#endif

uniform float light_angle;  // How wide the light is, in degrees. Start with 15.0.
uniform vec4 capsule_n0_start;  // One end of its axis, and its radius. Start with vec4(-0.004773829, 0.20146564, 0.0034571055, 0.315345).
uniform vec3 capsule_n0_end;  // The other end. Start with vec3(0.009256928, 0.87073505, 0.008736469).
uniform vec4 capsule_n1_start;  // One end of its axis, and its radius. Start with vec4(-0.006909987, 1.1349528, 0.0073542604, 0.3123886).
uniform vec3 capsule_n1_end;  // The other end. Start with vec3(-0.0014180555, 1.8677049, 0.0009350833).
uniform vec4 capsule_n2_start;  // One end of its axis, and its radius. Start with vec4(0.04981239, 2.2233932, -0.011766544, 0.40231645).
uniform vec3 capsule_n2_end;  // The other end. Start with vec3(0.046095226, 2.3214183, -0.012139967).

float BakehouseCapsuleShadow(vec3 the_point, vec3 to_light) {
    float baked_result = capsules_shadow(the_point, to_light, light_angle, capsule_n0_start, capsule_n0_end, capsule_n1_start, capsule_n1_end, capsule_n2_start, capsule_n2_end);
    return baked_result;
}

float BakehouseCapsuleOcclusion(vec3 the_point, vec3 normal) {
    float baked_result = capsules_occlusion(the_point, normal, capsule_n0_start, capsule_n0_end, capsule_n1_start, capsule_n1_end, capsule_n2_start, capsule_n2_end);
    return baked_result;
}

