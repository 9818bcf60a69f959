// Made by Bakehouse. Baking again overwrites this file.
// GLSL ES 3.00. Put "#version 300 es" before it, and "#define VERTEX" for the vertex stage.
// Upload images with their top row first, and draw both sides. The output is linear.
// It needs no blending.
// With "#define BAKEHOUSE_LIBRARY" it has no main(), and ends in a function for each stage, for a shader of your own.
precision highp float;
precision highp sampler2D;

uniform highp sampler2D color_map;
uniform highp sampler2D base_color_map;
uniform highp sampler2D parts_map;
uniform highp sampler2D ramp_map;
uniform highp sampler2D mask_map;
uniform highp sampler2D matcap_map;
uniform highp sampler2D highlight_map;
uniform highp sampler2D outline_color_map;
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
uniform vec3 rim_color;  // The light along the silhouette. Start with vec3(0.6, 0.56, 0.52).
uniform float rim_width;  // How far the rim reaches in: the N·V at its edge. Start with 0.3.
uniform vec3 highlight_color;  // The shine on the hair. Start with vec3(0.6, 0.55, 0.5).
uniform float highlight_gate;  // The N·V under which the hair's shine is gone. Start with 0.45.

const float BAKED_V_UP = 0.0;
const vec3 BAKED_AXES_X = vec3(1.0, 0.0, 0.0);
const vec3 BAKED_AXES_Y = vec3(0.0, 0.0, -1.0);
const vec3 BAKED_AXES_Z = vec3(0.0, 1.0, 0.0);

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

// N·L from the shadow's edge: above 0 is in the sun.
float sun_facing(vec3 normal, vec3 to_light, float shadow_edge, float sunlight) {
    float v1 = dot(normal, to_light) - shadow_edge;
    return mix(-abs(v1) * 0.5 - 0.3, v1, sunlight);
}

// The V of the middle of this part's row of the ramp.
float ramp_row(vec2 map_uv, float v_up, sampler2D parts_map, sampler2D ramp_map) {
    vec2 result1 = in_maps(map_uv, v_up);
    vec4 v2 = texelFetch(parts_map, clamp(ivec2(floor(result1 * vec2(textureSize(parts_map, 0)))), ivec2(0), textureSize(parts_map, 0) - ivec2(1)), 0);
    float v3 = (floor(v2.x * vec2(textureSize(ramp_map, 0)).y) + 0.5) / vec2(textureSize(ramp_map, 0)).y;
    return v3;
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

vec3 towards_eye(vec3 position, vec4 eye) {
    vec3 v1 = eye.xyz - position * eye.w;
    return v1 / max(sqrt(dot(v1, v1)), 0.000000000001);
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

// A toon surface: the ramp's shadow, the matcap on metal, a rim light and the hair's shine.
void ramp_surface(vec2 uv, vec2 uv_dx, vec2 uv_dy, vec2 map_uv, float v_up, vec3 vertex_color, vec3 tint, float vertex_tint, sampler2D color_map, sampler2D base_color_map, vec3 normal, vec3 to_light, float shadow_edge, float sunlight, sampler2D parts_map, sampler2D ramp_map, sampler2D mask_map, float specular, vec3 rim_color, vec3 position, vec4 eye, vec3 view_x, vec3 view_y, vec3 view_z, float matcap_strength, float matcap_saturation, sampler2D matcap_map, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 sun_color, vec3 sky_color, vec3 ground_color, float rim_width, vec3 highlight_color, float highlight_gate, sampler2D highlight_map, out vec3 out_color, out float out_alpha) {
    vec3 color1;
    float alpha2;
    toon_albedo(uv, uv_dx, uv_dy, map_uv, v_up, vertex_color, tint, vertex_tint, color_map, base_color_map, color1, alpha2);
    vec3 result3 = ramp_shadow(normal, to_light, map_uv, v_up, shadow_edge, sunlight, parts_map, ramp_map);
    vec3 result4 = toon_light(map_uv, v_up, mask_map, 1.0, specular, rim_color, color1, position, normal, eye, view_x, view_y, view_z, matcap_strength, matcap_saturation, matcap_map, result3, to_light, axes_x, axes_y, axes_z, sun_color, sky_color, ground_color, sunlight, rim_width, highlight_color, highlight_gate, highlight_map);
    out_color = result4;
    out_alpha = alpha2;
}

// The colour of the line round this point.
vec3 line_color(vec2 map_uv, float v_up, sampler2D outline_color_map) {
    vec2 result1 = in_maps(map_uv, v_up);
    return textureLod(outline_color_map, result1, 0.0).xyz;
}

vec3 BakehouseLineColor(vec2 uv1) {
    vec3 baked_result = line_color(vec2(uv1.x, uv1.y), BAKED_V_UP, outline_color_map);
    return baked_result;
}

#ifdef BAKEHOUSE_LIBRARY
void bakehouse_surface(vec2 uv, vec2 uv_dx, vec2 uv_dy, vec3 vertex_color, vec3 normal, vec3 to_light, vec3 position, vec4 eye, vec3 view_x, vec3 view_y, vec3 view_z, vec2 uv1, out vec3 out_color, out float out_alpha) {
    vec3 baked_color;
    float baked_alpha;
    ramp_surface(uv, uv_dx, uv_dy, vec2(uv1.x, uv1.y), BAKED_V_UP, vertex_color, tint, vertex_tint, color_map, base_color_map, normal, to_light, shadow_edge, sunlight, parts_map, ramp_map, mask_map, specular, rim_color, position, eye, view_x, view_y, view_z, matcap_strength, matcap_saturation, matcap_map, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, sun_color, sky_color, ground_color, rim_width, highlight_color, highlight_gate, highlight_map, baked_color, baked_alpha);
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
in vec4 color;
in vec2 uv1;
out vec3 mesh_position;
out vec3 mesh_normal;
out vec2 mesh_uv;
out vec4 mesh_color;
out vec2 mesh_uv1;
flat out vec4 mesh_eye;
flat out mat3 normal_to_world;

void main() {
    mat4 view_to_mesh = inverse(viewMatrix * modelMatrix);
    mesh_eye = projectionMatrix[3][3] > 0.5 ? view_to_mesh[2] : view_to_mesh[3];
    normal_to_world = transpose(inverse(mat3(modelMatrix)));
    mesh_position = position;
    mesh_normal = normal;
    mesh_uv = uv;
    mesh_color = color;
    mesh_uv1 = uv1;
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
in vec4 mesh_color;
in vec2 mesh_uv1;
flat in vec4 mesh_eye;
flat in mat3 normal_to_world;
out vec4 fragColor;

void main() {
    vec3 baked_color;
    float baked_alpha;
    ramp_surface(mesh_uv, dFdx(mesh_uv), dFdy(mesh_uv), vec2(mesh_uv1.x, mesh_uv1.y), BAKED_V_UP, mesh_color.rgb, tint, vertex_tint, color_map, base_color_map, normalize(mesh_normal) * (gl_FrontFacing ? 1.0 : -1.0), normalize(sunDirection * normal_to_world), shadow_edge, sunlight, parts_map, ramp_map, mask_map, specular, rim_color, mesh_position, mesh_eye, inverse(viewMatrix * modelMatrix)[0].xyz, inverse(viewMatrix * modelMatrix)[1].xyz, inverse(viewMatrix * modelMatrix)[2].xyz, matcap_strength, matcap_saturation, matcap_map, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, sun_color, sky_color, ground_color, rim_width, highlight_color, highlight_gate, highlight_map, baked_color, baked_alpha);
    if (baked_alpha < 0.5) discard;
    fragColor = vec4(baked_color, 1.0);
    // The depth is the mesh's own.
}
#endif
#endif
