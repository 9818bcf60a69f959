// Made by Bakehouse. Baking again overwrites this file.
// GLSL ES 3.00. Put "#version 300 es" before it, and "#define VERTEX" for the vertex stage.
// Upload images with their top row first, and draw both sides. The output is linear.
// It needs no blending.
// With "#define BAKEHOUSE_LIBRARY" it has no main(), and ends in a function for each stage, for a shader of your own.
precision highp float;
precision highp sampler2D;

uniform highp sampler2D front_map;
uniform highp sampler2D color_map;
uniform highp sampler2D base_color_map;
uniform highp sampler2D parts_map;
uniform highp sampler2D ramp_map;
uniform highp sampler2D mask_map;
uniform highp sampler2D matcap_map;
uniform highp sampler2D highlight_map;
uniform highp sampler2D face_map;
uniform vec3 tint;  // Multiplies the colour map. Start with vec3(1.0, 1.0, 1.0).
uniform float vertex_tint;  // 1 to multiply by the vertex colour too. Start with 0.0.
uniform vec3 sun_color;  // The main light, which the ramp tints. Start with vec3(0.82, 0.79, 0.74).
uniform vec3 sky_color;  // The indirect light from above. Start with vec3(0.18, 0.2, 0.25).
uniform vec3 ground_color;  // The indirect light from below. Start with vec3(0.17, 0.15, 0.15).
uniform float sunlight;  // 0 where the character stands in the shadow of something else. Start with 1.0.
uniform float shadow_edge;  // The N·L at which the shadow begins. Start with 0.1.
uniform float specular;  // The strength of the sun's reflection. Start with 0.5.
uniform float matcap_strength;  // How much of the matcap is added to a metal's albedo. Start with 1.0.
uniform float matcap_saturation;  // 1 keeps the matcap's own colours. Start with 0.75.
uniform vec3 gradient_color;  // Tints the character at its feet. Start with vec3(0.72, 0.62, 0.76).
uniform float gradient_height;  // The share of its height at which that tint has faded. Start with 0.5.
uniform vec3 rim_color;  // The light along the silhouette. Start with vec3(0.6, 0.56, 0.52).
uniform float rim_width;  // How far the rim reaches in: the N·V at its edge. Start with 0.3.
uniform vec3 highlight_color;  // The shine on the hair. Start with vec3(0.6, 0.55, 0.5).
uniform float highlight_gate;  // The N·V under which the hair's shine is gone. Start with 0.45.
uniform float face_blend;  // How much of the face's shadow is the soft one. Start with 0.15.
uniform float eye_depth;  // How deep the iris seems to lie, in its own radii. Start with 0.35.
uniform vec3 eye_shine;  // The highlights in the eyes. Start with vec3(1.0, 1.0, 1.0).
uniform float fringe_reach;  // How far the fringe's shadow falls. 0 hides it. Start with 1.0.
uniform float depth_rim_width;  // The depth rim's width, in metres at the character. Start with 0.01.
uniform float depth_rim_step;  // The least step in depth that gets a rim, in metres. Start with 0.08.
uniform float screen_fringe_length;  // How far the screen-space fringe shadow falls, in metres. Start with 0.012.
uniform float screen_fringe_gap;  // Hair that is farther in front of the face casts no such shadow, in metres. Start with 0.08.
uniform float face_softness;  // Half the width of the face's soft shadow, as a share of half a turn Start with 0.1.
uniform vec3 face_forward;  // Where the face looks, in the mesh's space. Set it as the head turns Start with vec3(0.0, 0.0, 1.0).
uniform vec3 face_up;  // Where the top of the head points, in the mesh's space. Set it as the head turns Start with vec3(0.0, 1.0, 0.0).

const vec2 BAKED_EYE_SPAN = vec2(0.35100806, 0.27300635);
const float BAKED_V_UP = 0.0;
const vec3 BAKED_AXES_X = vec3(1.0, 0.0, 0.0);
const vec3 BAKED_AXES_Y = vec3(0.0, 0.0, -1.0);
const vec3 BAKED_AXES_Z = vec3(0.0, 1.0, 0.0);
const vec4 BAKED_FACE_MIRROR = vec4(1.0, 0.0, 0.5, 1.0);
const float BAKED_FRINGE_GAP = 0.045367427;
const float BAKED_UNITS_PER_METRE = 1.0;

// Off the face, the face's U says what a triangle is: -1 body or hair, -2 an eye, -3 lashes, brows or mouth.
void told_apart(vec2 face_uv, vec2 uv, out float out_is_eye, out float out_is_drawn, out float out_is_head, out vec2 out_uv) {
    float v1 = float(face_uv.x < -1.5);
    out_is_eye = float(abs(face_uv.x + 2.0) < 0.5);
    out_is_drawn = v1;
    out_is_head = max(v1, float(-0.5 < face_uv.x));
    out_uv = uv;
}

vec3 towards_eye(vec3 position, vec4 eye) {
    vec3 v1 = eye.xyz - position * eye.w;
    return v1 / max(sqrt(dot(v1, v1)), 0.000000000001);
}

// The UV at which the eye's colour is read, shifted in tangent space as if the iris lay in a bowl.
vec2 eye_parallax(vec2 uv, vec2 front_uv, vec3 position, vec3 normal, vec3 tangent, vec3 bitangent, vec4 eye, vec2 eye_span, float eye_depth, sampler2D front_map) {
    vec3 result1 = towards_eye(position, eye);
    vec2 v2 = vec2(-dot(result1, tangent), dot(result1, bitangent)) / max(dot(result1, normal), 0.6);
    vec2 v3 = v2 * eye_span * (textureLod(front_map, front_uv, 0.0).z * eye_depth);
    return uv + v3;
}

vec2 in_maps(vec2 map_uv, float v_up) {
    return vec2(map_uv.x, (v_up > 0.5 ? 1.0 - map_uv.y : map_uv.y));
}

// The material's own colour map and tint. Where those cannot give its colour, the baked one takes over.
void toon_albedo(vec2 uv, vec2 uv_dx, vec2 uv_dy, vec2 map_uv, float v_up, vec3 vertex_color, vec3 tint, float vertex_tint, sampler2D color_map, sampler2D base_color_map, out vec3 out_color, out float out_alpha) {
    vec4 v1 = textureGrad(color_map, uv, uv_dx, uv_dy);
    vec3 v2 = v1.xyz * tint * mix(vec3(1.0, 1.0, 1.0), vertex_color, vertex_tint);
    vec2 result3 = in_maps(map_uv, v_up);
    vec4 v4 = textureLod(base_color_map, result3, 0.0);
    float v5 = min(max((v4.w - 0.25) / 0.5, 0.0), 1.0);
    out_color = mix(v2, v4.xyz, v5 * v5 * (3.0 - 2.0 * v5));
    out_alpha = v1.w;
}

// From a point of the face to the hair that shades it, in gaps: rightwards and upwards, as seen from the front.
vec2 fringe_slant(vec3 to_light, vec3 face_forward, vec3 face_up, vec3 axes_x, vec3 axes_y, vec3 axes_z) {
    vec3 v1 = face_up / max(sqrt(dot(face_up, face_up)), 0.000000000001);
    vec3 v2 = face_forward / max(sqrt(dot(face_forward, face_forward)), 0.000000000001);
    float v3 = dot(to_light, cross(v1, v2) * dot(cross(axes_x, axes_y), axes_z));
    vec2 v4 = vec2(v3, max(dot(to_light, v1), 0.0) + 0.45) / max(dot(to_light, v2), 0.6);
    return v4 * (1.6 / max(sqrt(dot(v4, v4)), 1.6));
}

float fringe_cover(vec2 front_uv, sampler2D front_map) {
    float v1 = max((textureLod(front_map, front_uv, 0.0).x - 0.47) / 0.06, 0.0);
    float v2 = min(v1, 1.0);
    return v2 * v2 * (3.0 - 2.0 * v2);
}

// 1 where the fringe shades the face: the outline of its geometry, offset away from the light.
float fringe_shadow(vec2 front_uv, vec3 to_light, vec3 face_forward, vec3 face_up, vec3 axes_x, vec3 axes_y, vec3 axes_z, float fringe_gap, float fringe_reach, sampler2D front_map) {
    vec2 result1 = fringe_slant(to_light, face_forward, face_up, axes_x, axes_y, axes_z);
    vec2 v2 = front_uv + result1 * vec2(1.0, -1.0) * (fringe_gap * fringe_reach);
    float result3 = fringe_cover(v2, front_map);
    return result3 * float(0.0 < fringe_reach);
}

// The V of the middle of this part's row of the ramp.
float ramp_row(vec2 map_uv, float v_up, sampler2D parts_map, sampler2D ramp_map) {
    vec2 result1 = in_maps(map_uv, v_up);
    vec4 v2 = texelFetch(parts_map, clamp(ivec2(floor(result1 * vec2(textureSize(parts_map, 0)))), ivec2(0), textureSize(parts_map, 0) - ivec2(1)), 0);
    float v3 = (floor(v2.x * vec2(textureSize(ramp_map, 0)).y) + 0.5) / vec2(textureSize(ramp_map, 0)).y;
    return v3;
}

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

// It narrows towards the front and the back, so that nothing jumps as the light changes sides.
float face_edge(float falls_at, float angle, float width) {
    float v1 = min(max(angle, 0.0009765625), 0.99902344);
    float v2 = min(width + 0.00001, min(v1, 1.0 - v1));
    float v3 = -v2;
    float v4 = min(max((falls_at - v1 - v3) / (v2 - v3), 0.0), 1.0);
    return v4 * v4 * (3.0 - 2.0 * v4);
}

// The face's crisp pattern of light, with the nose's shadow, and its soft transition.
void face_light(sampler2D face_map, vec2 uv, vec3 to_light, vec3 face_forward, vec3 face_up, vec4 face_mirror, float face_softness, out float out_crisp, out float out_soft) {
    float result1 = face_bearing(to_light, face_forward, face_up);
    vec2 result2 = face_angles(face_map, uv, face_mirror, result1);
    float result3 = face_edge(result2.x, abs(result1), face_softness / 30.0);
    float result4 = face_edge(result2.y, abs(result1), face_softness);
    out_crisp = result3;
    out_soft = result4;
}

// What the sun is multiplied by on the face: the ramp's colours, in the face map's pattern and under the fringe.
//
// What is drawn on a face, as eyes and lashes are, has no place in that map, and dims as the sun goes behind.
vec3 face_ramp(float fringe, float is_drawn, vec3 to_light, vec2 face_uv, vec2 map_uv, float v_up, vec3 face_forward, vec3 face_up, vec4 face_mirror, float face_softness, float face_blend, float sunlight, sampler2D face_map, sampler2D parts_map, sampler2D ramp_map) {
    float result1 = ramp_row(map_uv, v_up, parts_map, ramp_map);
    vec3 v2 = face_forward / max(sqrt(dot(face_forward, face_forward)), 0.000000000001);
    float v3 = min(max((dot(to_light, v2) - (-0.45)) / 0.7, 0.0), 1.0);
    float crisp4;
    float soft5;
    face_light(face_map, face_uv, to_light, face_forward, face_up, face_mirror, face_softness, crisp4, soft5);
    float v6 = (is_drawn > 0.5 ? v3 * v3 * (3.0 - 2.0 * v3) : mix(crisp4, soft5, face_blend));
    vec3 v7 = mix(textureLod(ramp_map, vec2(0.3, result1), 0.0).xyz, textureLod(ramp_map, vec2(0.9, result1), 0.0).xyz, v6 * (1.0 - fringe) * sunlight);
    return v7;
}

// N·L from the shadow's edge: above 0 is in the sun.
float sun_facing(vec3 normal, vec3 to_light, float shadow_edge, float sunlight) {
    float v1 = dot(normal, to_light) - shadow_edge;
    return mix(-abs(v1) * 0.5 - 0.3, v1, sunlight);
}

// The soft-edged shadow: what the sun is multiplied by, from the ramp at N·L and at the part's ID.
vec3 ramp_shadow(vec3 normal, vec3 to_light, vec2 map_uv, float v_up, float shadow_edge, float sunlight, sampler2D parts_map, sampler2D ramp_map) {
    float result1 = sun_facing(normal, to_light, shadow_edge, sunlight);
    float result2 = ramp_row(map_uv, v_up, parts_map, ramp_map);
    vec4 v3 = textureLod(ramp_map, vec2(result1 * 0.5 + 0.5, result2), 0.0);
    return v3.xyz;
}

void baked_finish(vec2 map_uv, float v_up, sampler2D mask_map, out float out_roughness, out float out_metallic) {
    vec2 result1 = in_maps(map_uv, v_up);
    vec4 v2 = textureLod(mask_map, result1, 0.0);
    out_roughness = v2.y;
    out_metallic = v2.z;
}

// The albedo with the matcap added, a little desaturated, where metallic is over 0.8.
vec3 metal_matcap(vec3 albedo, float metallic, vec3 position, vec3 normal, vec4 eye, vec3 view_x, vec3 view_y, vec3 view_z, float matcap_strength, float matcap_saturation, sampler2D matcap_map) {
    vec3 result1 = towards_eye(position, eye);
    vec3 v2 = view_x - result1 * dot(view_x, result1);
    vec3 v3 = view_y - result1 * dot(view_y, result1);
    vec2 v4 = vec2(dot(normal, v2 / max(sqrt(dot(v2, v2)), 0.000000000001)), -dot(normal, v3 / max(sqrt(dot(v3, v3)), 0.000000000001)));
    float v5 = dot(textureLod(matcap_map, v4 * 0.5 + 0.5, 0.0).xyz, vec3(0.2126, 0.7152, 0.0722));
    vec3 v6 = mix(vec3(1.0, 1.0, 1.0) * v5, textureLod(matcap_map, v4 * 0.5 + 0.5, 0.0).xyz, matcap_saturation);
    return albedo + v6 * (matcap_strength * float(0.8 < metallic));
}

// A face is drawn flat, and takes `gloss` 0.
void glosses(float gloss, float specular, vec3 rim_color, out float out_specular, out vec3 out_rim_color) {
    out_specular = specular * gloss;
    out_rim_color = rim_color * gloss;
}

vec3 sky_light(vec3 direction, float blur, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 sky_color, vec3 ground_color) {
    float v1 = min(max(dot(direction, axes_z) * 0.5 / blur + 0.5, 0.0), 1.0);
    return mix(ground_color, sky_color, v1);
}

// GGX with Smith's masking and Schlick's Fresnel, for a sun that makes a white matte surface white.
vec3 sun_reflection(vec3 normal, vec3 to_eye, vec3 to_light, float roughness, vec3 reflectance) {
    vec3 v1 = to_eye + to_light;
    vec3 v2 = v1 / max(sqrt(dot(v1, v1)), 0.000000000001);
    float v3 = max(1.0 - min(max(dot(to_eye, v2), 0.0), 1.0), 0.00000000000000000001);
    float v4 = max(roughness * roughness, 0.02);
    float v5 = min(max(dot(normal, v2), 0.0), 1.0);
    float v6 = v4 / (v5 * v5 * (v4 * v4 - 1.0) + 1.0);
    float v7 = min(max(dot(normal, to_light), 0.0), 1.0);
    float v8 = min(max(dot(normal, to_eye), 0.0), 1.0);
    float v9 = v6 * v6 * (0.5 / max(mix(2.0 * v7 * v8, v7 + v8, v4), 0.0001));
    vec3 v10 = mix(reflectance, vec3(1.0, 1.0, 1.0), exp2(log2(v3) * 5.0)) * (v9 * v7);
    return v10;
}

// Metallic-roughness lighting, with the ramp's colour in place of N·L and no Fresnel in the indirect light.
//
// Fresnel would veil the silhouette in grey. A metal also mirrors sunlit surroundings, so that it is not black.
vec3 base_lighting(vec3 albedo, vec3 shadow, float roughness, float metallic, vec3 position, vec3 normal, vec4 eye, vec3 to_light, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 sun_color, vec3 sky_color, vec3 ground_color, float sunlight, float specular) {
    vec3 v1 = sun_color * shadow;
    vec3 result2 = sky_light(normal, 1.0, axes_x, axes_y, axes_z, sky_color, ground_color);
    vec3 v3 = mix(vec3(0.04, 0.04, 0.04), albedo, metallic);
    vec3 result4 = towards_eye(position, eye);
    vec3 v5 = -result4;
    vec3 result6 = sky_light(v5 - normal * (2.0 * dot(v5, normal)), max(roughness, 0.05), axes_x, axes_y, axes_z, sky_color, ground_color);
    vec3 v7 = albedo * (1.0 - metallic) * (v1 + result2) + v3 * (result6 + v1 * (0.55 * metallic));
    vec3 result8 = sun_reflection(normal, result4, to_light, roughness, v3);
    return v7 + result8 * v1 * (specular * sunlight);
}

// A crisp rim light to add, where the surface turns away from the eye. It is strongest on the sun's side.
vec3 fresnel_rim(vec3 albedo, vec3 position, vec3 normal, vec4 eye, vec3 to_light, vec3 rim_color, float rim_width) {
    vec3 result1 = towards_eye(position, eye);
    float v2 = rim_width - 0.06;
    float v3 = min(max((dot(normal, result1) - v2) / (rim_width - v2), 0.0), 1.0);
    float v4 = min(max((dot(normal, to_light) - (-0.3)) / 0.8, 0.0), 1.0);
    float v5 = min(max((dot(normal, to_light) - (-1.0)) / 2.0, 0.0), 1.0);
    float v6 = mix(v4 * v4 * (3.0 - 2.0 * v4), v5 * v5 * (3.0 - 2.0 * v5), 0.35);
    vec3 v7 = rim_color * mix(albedo, vec3(1.0, 1.0, 1.0), 0.25) * ((1.0 - v3 * v3 * (3.0 - 2.0 * v3)) * v6);
    return v7;
}

// The hair's shine, to add. N·V gates it: its streaks shrink to nothing where the hair turns away.
vec3 hair_highlight(vec3 albedo, vec3 position, vec3 normal, vec4 eye, vec3 to_light, vec2 map_uv, float v_up, float sunlight, vec3 highlight_color, float highlight_gate, sampler2D highlight_map) {
    vec2 result1 = in_maps(map_uv, v_up);
    vec3 result2 = towards_eye(position, eye);
    float v3 = highlight_gate - 0.15;
    float v4 = max((dot(normal, result2) - v3) / (highlight_gate + 0.3 - v3), 0.0);
    float v5 = min(v4, 1.0);
    float v6 = textureLod(highlight_map, result1, 0.0).x * (v5 * v5 * (3.0 - 2.0 * v5));
    float v7 = min(max((v6 - 0.18) / 0.16, 0.0), 1.0);
    float v8 = min(max((dot(normal, to_light) - 0.0) / 0.3, 0.0), 1.0);
    float v9 = v7 * v7 * (3.0 - 2.0 * v7) * (0.25 + 0.75 * sunlight * (v8 * v8 * (3.0 - 2.0 * v8)));
    vec3 v10 = highlight_color * mix(albedo, vec3(1.0, 1.0, 1.0), 0.55) * v9;
    return v10;
}

// An albedo and its shadow's colour, lit, with the matcap, the rim and the hair's shine.
vec3 toon_light(vec2 map_uv, float v_up, sampler2D mask_map, float gloss, float specular, vec3 rim_color, vec3 albedo, vec3 position, vec3 normal, vec4 eye, vec3 view_x, vec3 view_y, vec3 view_z, float matcap_strength, float matcap_saturation, sampler2D matcap_map, vec3 shadow, vec3 to_light, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 sun_color, vec3 sky_color, vec3 ground_color, float sunlight, float rim_width, vec3 highlight_color, float highlight_gate, sampler2D highlight_map) {
    float roughness1;
    float metallic2;
    baked_finish(map_uv, v_up, mask_map, roughness1, metallic2);
    vec3 result3 = metal_matcap(albedo, metallic2, position, normal, eye, view_x, view_y, view_z, matcap_strength, matcap_saturation, matcap_map);
    float specular4;
    vec3 rim_color5;
    glosses(gloss, specular, rim_color, specular4, rim_color5);
    vec3 result6 = base_lighting(result3, shadow, roughness1, metallic2, position, normal, eye, to_light, axes_x, axes_y, axes_z, sun_color, sky_color, ground_color, sunlight, specular4);
    vec3 result7 = fresnel_rim(albedo, position, normal, eye, to_light, rim_color5, rim_width);
    vec3 result8 = hair_highlight(albedo, position, normal, eye, to_light, map_uv, v_up, sunlight, highlight_color, highlight_gate, highlight_map);
    return result6 + result7 + result8;
}

// The colour, tinted towards the feet. That sets a character on the ground, and draws the eye to its face.
vec3 height_gradient(vec3 color, float gradient, vec3 gradient_color, float gradient_height) {
    float v1 = max((gradient - 0.0) / (max(gradient_height, 0.0001) - 0.0), 0.0);
    float v2 = min(v1, 1.0);
    vec3 v3 = mix(gradient_color, vec3(1.0, 1.0, 1.0), v2 * v2 * (3.0 - 2.0 * v2));
    return color * v3;
}

// The eyes' highlights, to add. They stay on the surface while the iris shifts beneath, and no shadow dims them.
vec3 eye_highlight(vec2 front_uv, vec3 eye_shine, sampler2D front_map) {
    float v1 = max((textureLod(front_map, front_uv, 0.0).y - 0.46) / 0.08, 0.0);
    float v2 = min(v1, 1.0);
    return eye_shine * (v2 * v2 * (3.0 - 2.0 * v2));
}

// A toon character, with all its features.
void toon_surface(vec2 face_uv, vec2 uv, vec2 front_uv, vec3 position, vec3 normal, vec3 tangent, vec3 bitangent, vec4 eye, vec2 eye_span, float eye_depth, sampler2D front_map, vec2 uv_dx, vec2 uv_dy, vec2 map_uv, float v_up, vec3 vertex_color, vec3 tint, float vertex_tint, sampler2D color_map, sampler2D base_color_map, vec3 to_light, float shadow_edge, float sunlight, sampler2D parts_map, sampler2D ramp_map, sampler2D mask_map, float specular, vec3 rim_color, vec3 view_x, vec3 view_y, vec3 view_z, float matcap_strength, float matcap_saturation, sampler2D matcap_map, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 sun_color, vec3 sky_color, vec3 ground_color, float rim_width, vec3 highlight_color, float highlight_gate, sampler2D highlight_map, float gradient, vec3 gradient_color, float gradient_height, vec3 eye_shine, vec3 face_forward, vec3 face_up, vec4 face_mirror, float face_softness, float face_blend, sampler2D face_map, float fringe_gap, float fringe_reach, out vec3 out_color, out float out_alpha) {
    float is_eye1;
    float is_drawn2;
    float is_head3;
    vec2 uv4;
    told_apart(face_uv, uv, is_eye1, is_drawn2, is_head3, uv4);
    vec2 result5 = eye_parallax(uv, front_uv, position, normal, tangent, bitangent, eye, eye_span, eye_depth, front_map);
    vec3 color6;
    float alpha7;
    toon_albedo((is_eye1 > 0.5 ? result5 : uv4), uv_dx, uv_dy, map_uv, v_up, vertex_color, tint, vertex_tint, color_map, base_color_map, color6, alpha7);
    float result8 = fringe_shadow(front_uv, to_light, face_forward, face_up, axes_x, axes_y, axes_z, fringe_gap, fringe_reach, front_map);
    vec3 result9 = face_ramp(result8, is_drawn2, to_light, face_uv, map_uv, v_up, face_forward, face_up, face_mirror, face_softness, face_blend, sunlight, face_map, parts_map, ramp_map);
    vec3 result10 = ramp_shadow(normal, to_light, map_uv, v_up, shadow_edge, sunlight, parts_map, ramp_map);
    vec3 result11 = toon_light(map_uv, v_up, mask_map, 1.0 - is_head3, specular, rim_color, color6, position, normal, eye, view_x, view_y, view_z, matcap_strength, matcap_saturation, matcap_map, (is_head3 > 0.5 ? result9 : result10), to_light, axes_x, axes_y, axes_z, sun_color, sky_color, ground_color, sunlight, rim_width, highlight_color, highlight_gate, highlight_map);
    vec3 result12 = height_gradient(result11, gradient, gradient_color, gradient_height);
    vec3 result13 = eye_highlight(front_uv, eye_shine, front_map);
    out_color = result12 + result13 * is_eye1;
    out_alpha = alpha7;
}

// Where to read the scene's depth for the rim: outwards along the normal, by the same width all round.
//
// `half_view` is half the picture's width and height at depth 1.
vec2 depth_rim_offset(vec3 view_normal, float depth, vec2 half_view, float units_per_metre, float depth_rim_width) {
    vec3 v1 = vec3(view_normal.x, view_normal.y, 0.0);
    vec3 v2 = v1 / max(sqrt(dot(v1, v1)), 0.000000000001);
    vec2 v3 = vec2(v2.x, v2.y) * (depth_rim_width * units_per_metre) / (half_view * (2.0 * max(depth, 0.0001)));
    return v3;
}

// 1 where the scene falls away just outside this pixel: a rim of even width, also on flat faces.
float depth_rim(float depth, float depth_there, float units_per_metre, float depth_rim_step) {
    float v1 = depth_rim_step * units_per_metre;
    float v2 = min(max((depth_there - depth - v1) / (v1 * 1.5 - v1), 0.0), 1.0);
    return v2 * v2 * (3.0 - 2.0 * v2);
}

// Where to read the depth for the fringe's shadow: towards the light, which is given in the camera's space.
vec2 screen_fringe_offset(vec3 view_light, float depth, vec2 half_view, float units_per_metre, float screen_fringe_length) {
    vec2 v1 = vec2(view_light.x, view_light.y) * (screen_fringe_length * units_per_metre);
    return v1 / (half_view * (2.0 * max(depth, 0.0001)));
}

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

#ifdef BAKEHOUSE_LIBRARY
void bakehouse_surface(vec2 uv, vec3 position, vec3 normal, vec3 tangent, vec3 bitangent, vec4 eye, vec2 uv_dx, vec2 uv_dy, vec3 vertex_color, vec3 to_light, vec3 view_x, vec3 view_y, vec3 view_z, vec2 uv1, vec2 uv2, vec2 uv3, vec2 uv5, out vec3 out_color, out float out_alpha) {
    vec3 baked_color;
    float baked_alpha;
    toon_surface(vec2(uv2.x, uv2.y), uv, vec2(uv3.x, uv3.y), position, normal, tangent, bitangent, eye, BAKED_EYE_SPAN, eye_depth, front_map, uv_dx, uv_dy, vec2(uv1.x, uv1.y), BAKED_V_UP, vertex_color, tint, vertex_tint, color_map, base_color_map, to_light, shadow_edge, sunlight, parts_map, ramp_map, mask_map, specular, rim_color, view_x, view_y, view_z, matcap_strength, matcap_saturation, matcap_map, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, sun_color, sky_color, ground_color, rim_width, highlight_color, highlight_gate, highlight_map, float(uv5.y), gradient_color, gradient_height, eye_shine, face_forward, face_up, BAKED_FACE_MIRROR, face_softness, face_blend, face_map, BAKED_FRINGE_GAP, fringe_reach, baked_color, baked_alpha);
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
in vec4 tangent;
in vec2 uv;
in vec4 color;
in vec2 uv1;
in vec2 uv2;
in vec2 uv3;
in vec2 uv5;
out vec3 mesh_position;
out vec3 mesh_normal;
out vec4 mesh_tangent;
out vec2 mesh_uv;
out vec4 mesh_color;
out vec2 mesh_uv1;
out vec2 mesh_uv2;
out vec2 mesh_uv3;
out vec2 mesh_uv5;
flat out vec4 mesh_eye;
flat out mat3 normal_to_world;

void main() {
    mat4 view_to_mesh = inverse(viewMatrix * modelMatrix);
    mesh_eye = projectionMatrix[3][3] > 0.5 ? view_to_mesh[2] : view_to_mesh[3];
    normal_to_world = transpose(inverse(mat3(modelMatrix)));
    mesh_position = position;
    mesh_normal = normal;
    mesh_tangent = tangent;
    mesh_uv = uv;
    mesh_color = color;
    mesh_uv1 = uv1;
    mesh_uv2 = uv2;
    mesh_uv3 = uv3;
    mesh_uv5 = uv5;
    gl_Position = projectionMatrix * viewMatrix * modelMatrix * vec4(mesh_position, 1.0);
}
#else
uniform vec3 sunDirection;  // In the world, towards the sun.
uniform vec3 sunColor;
uniform vec3 ambientColor;
uniform float sunOcclusion;  // How much occlusion darkens the sun too. 0.7 suits most foliage.
in vec3 mesh_position;
in vec3 mesh_normal;
in vec4 mesh_tangent;
in vec2 mesh_uv;
in vec4 mesh_color;
in vec2 mesh_uv1;
in vec2 mesh_uv2;
in vec2 mesh_uv3;
in vec2 mesh_uv5;
flat in vec4 mesh_eye;
flat in mat3 normal_to_world;
out vec4 fragColor;

void main() {
    vec3 baked_color;
    float baked_alpha;
    toon_surface(vec2(mesh_uv2.x, mesh_uv2.y), mesh_uv, vec2(mesh_uv3.x, mesh_uv3.y), mesh_position, normalize(mesh_normal) * (gl_FrontFacing ? 1.0 : -1.0), normalize(mesh_tangent.xyz), normalize(cross(mesh_normal, mesh_tangent.xyz)) * mesh_tangent.w, mesh_eye, BAKED_EYE_SPAN, eye_depth, front_map, dFdx(mesh_uv), dFdy(mesh_uv), vec2(mesh_uv1.x, mesh_uv1.y), BAKED_V_UP, mesh_color.rgb, tint, vertex_tint, color_map, base_color_map, normalize(sunDirection * normal_to_world), shadow_edge, sunlight, parts_map, ramp_map, mask_map, specular, rim_color, inverse(viewMatrix * modelMatrix)[0].xyz, inverse(viewMatrix * modelMatrix)[1].xyz, inverse(viewMatrix * modelMatrix)[2].xyz, matcap_strength, matcap_saturation, matcap_map, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, sun_color, sky_color, ground_color, rim_width, highlight_color, highlight_gate, highlight_map, float(mesh_uv5.y), gradient_color, gradient_height, eye_shine, face_forward, face_up, BAKED_FACE_MIRROR, face_softness, face_blend, face_map, BAKED_FRINGE_GAP, fringe_reach, baked_color, baked_alpha);
    if (baked_alpha < 0.5) discard;
    fragColor = vec4(baked_color, 1.0);
    // The depth is the mesh's own.
}
#endif
#endif
