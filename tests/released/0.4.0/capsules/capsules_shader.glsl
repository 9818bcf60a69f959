// Made by Bakehouse. Baking again overwrites this file.
// GLSL ES 3.00. Put "#version 300 es" before it, and "#define VERTEX" for the vertex stage.
// Upload images with their top row first, and draw front faces only. The output is linear.
// Blend it by DST_COLOR, ZERO.
// With "#define BAKEHOUSE_LIBRARY" it has no main(), and ends in a function for each stage, for a shader of your own.
precision highp float;
precision highp sampler2D;

uniform float light_angle;  // How wide the light is, in degrees. Start with 15.0.
uniform vec3 shadow_color;  // What the ground is multiplied by in full shadow. Start with vec3(0.3, 0.34, 0.45).
uniform float occlusion_strength;  // How much the capsules' occlusion darkens the ground. Start with 0.8.
uniform vec4 capsule_n0_start;  // One end of its axis, and its radius. Start with vec4(-0.004773829, 0.20146564, 0.0034571055, 0.315345).
uniform vec3 capsule_n0_end;  // The other end. Start with vec3(0.009256928, 0.87073505, 0.008736469).
uniform vec4 capsule_n1_start;  // One end of its axis, and its radius. Start with vec4(-0.006909987, 1.1349528, 0.0073542604, 0.3123886).
uniform vec3 capsule_n1_end;  // The other end. Start with vec3(-0.0014180555, 1.8677049, 0.0009350833).
uniform vec4 capsule_n2_start;  // One end of its axis, and its radius. Start with vec4(0.04981239, 2.2233932, -0.011766544, 0.40231645).
uniform vec3 capsule_n2_end;  // The other end. Start with vec3(0.046095226, 2.3214183, -0.012139967).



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

// How much of a unit disc lies between its middle and a straight edge.
float disc_share(float edge) {
    float v1 = min(max(edge, -1.0), 1.0);
    return v1 * (0.66 - 0.16 * v1 * v1);
}

// How much of a round light a capsule's outline hides: a strip of it, or less where the capsule is short.
float hidden_share(float miss, float radius, float half_length, float light_radius) {
    float result1 = disc_share((radius - miss) / light_radius);
    float result2 = disc_share((radius + miss) / light_radius);
    float result3 = disc_share((half_length + radius * 0.85) / light_radius);
    return (result1 + result2) * 2.0 * result3;
}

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

// The share of the sky's light that reaches a surface.
float capsules_occlusion(vec3 the_point, vec3 normal, vec4 capsule_n0_start, vec3 capsule_n0_end, vec4 capsule_n1_start, vec3 capsule_n1_end, vec4 capsule_n2_start, vec3 capsule_n2_end) {
    float result1 = capsule_occlusion(the_point, normal, capsule_n0_start, capsule_n0_end);
    float result2 = capsule_occlusion(the_point, normal, capsule_n1_start, capsule_n1_end);
    float result3 = capsule_occlusion(the_point, normal, capsule_n2_start, capsule_n2_end);
    float v4 = result1 * result2 * result3 + min(min(result1, result2), result3);
    return v4 / 2.0;
}

// Darkens the floor that it lies on, by the capsules' shadow and occlusion.
void shaded_ground(vec3 position, vec3 normal, vec2 uv, vec3 to_light, float light_angle, vec3 shadow_color, float occlusion_strength, vec4 capsule_n0_start, vec3 capsule_n0_end, vec4 capsule_n1_start, vec3 capsule_n1_end, vec4 capsule_n2_start, vec3 capsule_n2_end, out vec3 out_color, out float out_alpha) {
    vec3 v1 = vec3(1.0, 1.0, 1.0);
    float result2 = capsules_shadow(position, to_light, light_angle, capsule_n0_start, capsule_n0_end, capsule_n1_start, capsule_n1_end, capsule_n2_start, capsule_n2_end);
    float result3 = capsules_occlusion(position, normal, capsule_n0_start, capsule_n0_end, capsule_n1_start, capsule_n1_end, capsule_n2_start, capsule_n2_end);
    vec3 v4 = mix(shadow_color, v1, result2) * mix(1.0, result3, occlusion_strength);
    vec2 v5 = uv * 2.0 - 1.0;
    float v6 = min(max((sqrt(dot(v5, v5)) - 0.8) / 0.2, 0.0), 1.0);
    out_color = mix(v4, v1, v6 * v6 * (3.0 - 2.0 * v6));
    out_alpha = 1.0;
}

float BakehouseCapsuleShadow(vec3 the_point, vec3 to_light) {
    float baked_result = capsules_shadow(the_point, to_light, light_angle, capsule_n0_start, capsule_n0_end, capsule_n1_start, capsule_n1_end, capsule_n2_start, capsule_n2_end);
    return baked_result;
}

float BakehouseCapsuleOcclusion(vec3 the_point, vec3 normal) {
    float baked_result = capsules_occlusion(the_point, normal, capsule_n0_start, capsule_n0_end, capsule_n1_start, capsule_n1_end, capsule_n2_start, capsule_n2_end);
    return baked_result;
}

#ifdef BAKEHOUSE_LIBRARY
void bakehouse_surface(vec3 position, vec3 normal, vec2 uv, vec3 to_light, out vec3 out_color, out float out_alpha) {
    vec3 baked_color;
    float baked_alpha;
    shaded_ground(position, normal, uv, to_light, light_angle, shadow_color, occlusion_strength, capsule_n0_start, capsule_n0_end, capsule_n1_start, capsule_n1_end, capsule_n2_start, capsule_n2_end, baked_color, baked_alpha);
    out_color = baked_color;
    out_alpha = baked_alpha;
}
#else
uniform mat4 modelMatrix;
uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;


#ifdef VERTEX
in vec3 position;
in vec3 normal;
in vec2 uv;
out vec3 mesh_position;
out vec3 mesh_normal;
out vec2 mesh_uv;
flat out vec4 mesh_eye;
flat out mat3 normal_to_world;

void main() {
    mat4 view_to_mesh = inverse(viewMatrix * modelMatrix);
    mesh_eye = projectionMatrix[3][3] > 0.5 ? view_to_mesh[2] : view_to_mesh[3];
    normal_to_world = transpose(inverse(mat3(modelMatrix)));
    mesh_position = position;
    mesh_normal = normal;
    mesh_uv = uv;
    gl_Position = projectionMatrix * viewMatrix * modelMatrix * vec4(mesh_position, 1.0);
}
#else
uniform vec3 sunDirection;  // In the world, towards the sun.
uniform vec3 sunColor;
uniform vec3 ambientColor;
uniform float sunOcclusion;  // How much occlusion darkens the sun too. 0.7 suits most foliage.
in vec3 mesh_position;
in vec3 mesh_normal;
in vec2 mesh_uv;
flat in vec4 mesh_eye;
flat in mat3 normal_to_world;
out vec4 fragColor;

void main() {
    vec3 baked_color;
    float baked_alpha;
    shaded_ground(mesh_position, normalize(mesh_normal) * (gl_FrontFacing ? 1.0 : -1.0), mesh_uv, normalize(sunDirection * normal_to_world), light_angle, shadow_color, occlusion_strength, capsule_n0_start, capsule_n0_end, capsule_n1_start, capsule_n1_end, capsule_n2_start, capsule_n2_end, baked_color, baked_alpha);
    fragColor = vec4(baked_color, 1.0);
    // The depth is the mesh's own.
}
#endif
#endif
