// Made by Bakehouse. Baking again overwrites this file.
// GLSL ES 3.00. Put "#version 300 es" before it, and "#define VERTEX" for the vertex stage.
// Upload images with their top row first, and draw both sides. The output is linear.
// It needs no blending.
// With "#define BAKEHOUSE_LIBRARY" it has no main(), and ends in a function for each stage, for a shader of your own.
precision highp float;
precision highp sampler2D;

uniform highp sampler2D sky_map;
uniform highp sampler2D levels_map;
uniform float sky_strength;  // Scales the sky's light. Start with 1.0.
uniform float sky_turn;  // Turns the sky anticlockwise from above, in degrees. Start with 0.0.
uniform float sky_fog;  // How much the fog covers the sky. Set it to 1 where the ground has fog. Start with 0.0.
uniform float fog_density;  // The share of light that a metre of it takes, at its base and below. Start with 0.004.
uniform float fog_base;  // The height from which it thins, in metres of the world. Start with 0.0.
uniform float fog_falloff;  // Over how many metres of height it thins to 37%. Start with 30.0.
uniform float fog_start;  // The air is clear this near to the camera, in metres. Start with 10.0.
uniform float fog_curve;  // 1 is true fog. Above that, thin fog is clearer and thick fog closes sooner. Start with 1.0.
uniform float fog_direction;  // The side that lean and tilt favour, in degrees from Blender's +X towards +Y. Start with 0.0.
uniform float fog_lean;  // From 0 to 1: how much thicker it is towards that side, and thinner away from it. Start with 0.0.
uniform float fog_tilt;  // Its layers rise towards that side by so many degrees, about the world's origin. Start with 0.0.
uniform float fog_band_density;  // The density in the middle of a further band, such as a layer of mist. Start with 0.0.
uniform float fog_band_height;  // The height of that middle, in metres. Start with 40.0.
uniform float fog_band_thickness;  // From the band's bottom to its top, in metres. Start with 20.0.
uniform vec3 fog_tint;  // Multiplies its colour. Start with vec3(1.0, 1.0, 1.0).
uniform float fog_glow;  // How much the sun lights it, above all when seen against the sun. Start with 0.5.
uniform float exposure;  // The factor by which the engine scales the picture. Set it whenever that changes. Start with 1.0.
uniform float steadiness;  // At 1 the reflection is as bright on screen at any exposure. At 0 it follows the scene. Start with 1.0.
uniform float glints;  // Scales the sun in the reflection. Start with 1.0.

const vec3 BAKED_KEY_TOWARD = vec3(0.0, 1.0, 0.0);
const vec3 BAKED_KEY_COLOR = vec3(0.0, 0.0, 0.0);
const float BAKED_KEY_RADIUS = 0.0;
const vec3 BAKED_AXES_X = vec3(1.0, 0.0, 0.0);
const vec3 BAKED_AXES_Y = vec3(0.0, 0.0, -1.0);
const vec3 BAKED_AXES_Z = vec3(0.0, 1.0, 0.0);
const float BAKED_UNITS_PER_METRE = 1.0;
const vec3 BAKED_FRAME_X = vec3(1.0, 0.0, 0.0);
const vec3 BAKED_FRAME_Y = vec3(0.0, 1.0, 0.0);
const vec3 BAKED_FRAME_Z = vec3(0.0, 0.0, 1.0);

// Put a sphere's vertex about the camera, at a share of the far plane's distance. The sky itself is at 0.98.
//
// Under an orthographic camera it stays where it is.
vec3 around_camera(vec3 position, vec4 eye, vec3 view_x, vec3 view_y, vec3 view_z, vec4 lens, float share) {
    vec3 v1 = position / max(sqrt(dot(position, position)), 0.000000000001);
    vec3 v2 = (eye.w > 0.5 ? eye.xyz + v1 * (sqrt(dot(view_z, view_z)) * lens.w * share) : position);
    return v2;
}

// The sphere follows the camera, just within its far plane.
vec3 sky_vertex(vec3 position, vec4 eye, vec3 view_x, vec3 view_y, vec3 view_z, vec4 lens) {
    vec3 result1 = around_camera(position, eye, view_x, view_y, view_z, lens, 0.98);
    return result1;
}

// The unit direction in which the camera sees a point.
vec3 view_ray(vec3 position, vec4 eye) {
    vec3 v1 = position * eye.w - eye.xyz;
    return v1 / max(sqrt(dot(v1, v1)), 0.000000000001);
}

// From Z up to the mesh's axes.
vec3 to_mesh_axes(vec3 the_vector, vec3 axes_x, vec3 axes_y, vec3 axes_z) {
    vec3 v1 = axes_x * the_vector.x + axes_y * the_vector.y + axes_z * the_vector.z;
    return v1;
}

// From the mesh's axes to Z up.
vec3 to_blender_axes(vec3 the_vector, vec3 axes_x, vec3 axes_y, vec3 axes_z) {
    vec3 v1 = vec3(dot(the_vector, axes_x), dot(the_vector, axes_y), dot(the_vector, axes_z));
    return v1;
}

vec3 turned_about_z(vec3 the_vector, float degrees) {
    float v1 = cos(degrees * 0.017453292);
    float v2 = sin(degrees * 0.017453292);
    vec3 v3 = vec3(the_vector.x * v1 - the_vector.y * v2, the_vector.x * v2 + the_vector.y * v1, the_vector.z);
    return v3;
}

// From a direction of the world.
vec3 into_sky(vec3 direction, vec3 axes_x, vec3 axes_y, vec3 axes_z, float degrees) {
    vec3 result1 = to_blender_axes(direction, axes_x, axes_y, axes_z);
    vec3 result2 = turned_about_z(result1, -degrees);
    return result2;
}

// Where a direction with Z up lies in Blender's panorama, whose top left is (0, 0).
vec2 panorama_uv(vec3 direction) {
    float v1 = 0.5 - atan(direction.y, direction.x + 0.000000000001) / 6.2831855;
    vec2 v2 = vec2(direction.x, direction.y);
    return vec2(v1, atan(sqrt(dot(v2, v2)), direction.z) / 3.1415927);
}

// The texture wraps, so the poles must not read past their rows.
vec3 panorama_color(vec3 direction, vec3 frame_x, vec3 frame_y, vec3 frame_z, sampler2D sky_map) {
    vec3 result1 = to_mesh_axes(direction, frame_x, frame_y, frame_z);
    vec2 result2 = panorama_uv(result1);
    float v3 = 0.5 / vec2(textureSize(sky_map, 0)).y;
    vec4 v4 = textureLod(sky_map, vec2(result2.x, min(max(result2.y, v3), 1.0 - v3)), 0.0);
    return v4.xyz;
}

// The sky in a direction of the world.
vec3 sky_along(vec3 direction, float sky_strength, float sky_turn, vec3 axes_x, vec3 axes_y, vec3 axes_z, vec3 frame_x, vec3 frame_y, vec3 frame_z, sampler2D sky_map) {
    vec3 result1 = into_sky(direction, axes_x, axes_y, axes_z, sky_turn);
    vec3 result2 = panorama_color(result1, frame_x, frame_y, frame_z, sky_map);
    return result2 * sky_strength;
}

// A cell's outer texels lie on the panorama's edges.
vec3 level_color(vec2 uv, float level, sampler2D levels_map) {
    float v1 = max(level - 1.0, 0.0);
    vec2 v2 = vec2(v1 - floor((v1 + 0.5) / 4.0) * 4.0, floor((v1 + 0.5) / 4.0) + 4.0);
    float v3 = float(level < 0.5);
    vec2 v4 = vec2(1.0, 0.5) * (v3 > 0.5 ? 1.0 : 0.25);
    vec2 v5 = 1.0 / vec2(textureSize(levels_map, 0));
    vec4 v6 = textureLod(levels_map, v2 * v4 * (1.0 - v3) + v5 * 0.5 + uv * (v4 - v5), 0.0);
    return v6.xyz;
}

// Between the two nearest levels. Engines make their own mips of an image, so these are cells of one texture.
vec3 blurred_color(vec3 direction, float roughness, sampler2D levels_map) {
    vec2 result1 = panorama_uv(direction);
    float v2 = min(max(roughness / 0.1, 0.0), 1.0);
    float v3 = v2 * v2 + min(max((roughness - 0.1) / 0.9, 0.0), 1.0) * 15.0;
    float v4 = min(floor(v3), 15.0);
    vec3 result5 = level_color(result1, v4, levels_map);
    vec3 result6 = level_color(result1, v4 + 1.0, levels_map);
    return mix(result5, result6, v3 - v4);
}

// The share that fog hides of a point at a distance along a unit ray. In metres, with Z up.
float fog_amount(vec3 start, vec3 ray, float distance, float fog_density, float fog_base, float fog_falloff, float fog_start, float fog_curve, float fog_direction, float fog_lean, float fog_tilt, float fog_band_density, float fog_band_height, float fog_band_thickness, vec3 fog_tint, float fog_glow) {
    float v1 = max(distance - fog_start, 0.0);
    float v2 = fog_tilt * 0.017453292;
    vec3 result3 = turned_about_z(vec3(1.0, 0.0, 0.0), fog_direction);
    vec3 v4 = vec3(0.0, 0.0, cos(v2)) - result3 * sin(v2);
    float v5 = dot(start + ray * (distance - v1), v4);
    float v6 = max(fog_falloff, 0.001);
    float v7 = (v5 - fog_base) / v6;
    float v8 = dot(start + ray * distance, v4);
    float v9 = (v8 - fog_base) / v6;
    float v10 = (v7 + v9) / 2.0;
    float v11 = max(abs(v9 - v7) / 2.0, 0.01);
    float v12 = v10 + v11;
    float v13 = v10 - v11;
    float v14 = min(v12, 0.0) - exp2(-max(v12, 0.0) * 1.442695) - (min(v13, 0.0) - exp2(-max(v13, 0.0) * 1.442695));
    float v15 = max(fog_band_thickness, 0.001);
    float v16 = (v5 - fog_band_height) / v15;
    float v17 = (v8 - fog_band_height) / v15;
    float v18 = (v16 + v17) / 2.0;
    float v19 = max(abs(v17 - v16) / 2.0, 0.01);
    float v20 = min(max((v18 + v19 - (-0.5)) / 1.0, 0.0), 1.0);
    float v21 = min(max((v18 - v19 - (-0.5)) / 1.0, 0.0), 1.0);
    float v22 = v20 * v20 * (3.0 - 2.0 * v20) - v21 * v21 * (3.0 - 2.0 * v21);
    float v23 = v14 / (2.0 * v11) * fog_density + v22 / (2.0 * v19) / 1.5 * fog_band_density;
    float v24 = min(v23 * v1 * max(1.0 + fog_lean * dot(ray, result3), 0.0), 1000.0);
    float v25 = -exp2(log2(max(v24, 0.00000000000000000001)) * fog_curve) * 1.442695;
    return 1.0 - exp2(v25);
}

// The fog before a point of the world: its colour, and how far to mix towards that.
vec4 height_fog(vec3 the_point, vec3 camera, float fog_density, float fog_base, float fog_falloff, float fog_start, float fog_curve, float fog_direction, float fog_lean, float fog_tilt, float fog_band_density, float fog_band_height, float fog_band_thickness, vec3 fog_tint, float fog_glow, float sky_strength, float sky_turn, vec3 key_toward, vec3 key_color, float key_radius, vec3 axes_x, vec3 axes_y, vec3 axes_z, float units_per_metre, sampler2D levels_map) {
    vec3 result1 = to_blender_axes(the_point - camera, axes_x, axes_y, axes_z);
    vec3 v2 = result1 / units_per_metre;
    vec3 v3 = v2 / max(sqrt(dot(v2, v2)), 0.000000000001);
    vec3 result4 = turned_about_z(v3, -sky_turn);
    vec3 result5 = blurred_color(vec3(result4.x, result4.y, max(abs(result4.z), 0.2)), 0.55, levels_map);
    vec3 result6 = to_blender_axes(key_toward, axes_x, axes_y, axes_z);
    float v7 = max(1.25 - 1.0 * dot(result4, result6), 0.00000000000000000001);
    vec3 v8 = key_color * (exp2(log2(v7) * (-1.5)) * fog_glow * 0.059683103);
    vec3 v9 = (result5 + v8) * fog_tint * sky_strength;
    vec3 result10 = to_blender_axes(camera, axes_x, axes_y, axes_z);
    float result11 = fog_amount(result10 / units_per_metre, v3, sqrt(dot(v2, v2)), fog_density, fog_base, fog_falloff, fog_start, fog_curve, fog_direction, fog_lean, fog_tilt, fog_band_density, fog_band_height, fog_band_thickness, fog_tint, fog_glow);
    return vec4(v9.x, v9.y, v9.z, result11);
}

// The sky along the pixel's ray, so neither the mesh's facets nor its place show.
void sky_surface(vec3 position, vec4 eye, vec3 viewer, vec3 placement_x, vec3 placement_y, vec3 placement_z, vec3 placement_origin, float sky_strength, float sky_turn, float sky_fog, float fog_density, float fog_base, float fog_falloff, float fog_start, float fog_curve, float fog_direction, float fog_lean, float fog_tilt, float fog_band_density, float fog_band_height, float fog_band_thickness, vec3 fog_tint, float fog_glow, vec3 key_toward, vec3 key_color, float key_radius, vec3 axes_x, vec3 axes_y, vec3 axes_z, float units_per_metre, vec3 frame_x, vec3 frame_y, vec3 frame_z, sampler2D sky_map, sampler2D levels_map, out vec3 out_color, out float out_alpha) {
    vec3 result1 = view_ray(position, eye);
    vec3 result2 = to_mesh_axes(result1, placement_x, placement_y, placement_z);
    vec3 v3 = result2 / max(sqrt(dot(result2, result2)), 0.000000000001);
    vec3 result4 = sky_along(v3, sky_strength, sky_turn, axes_x, axes_y, axes_z, frame_x, frame_y, frame_z, sky_map);
    vec4 result5 = height_fog(viewer + v3 * (10000.0 * units_per_metre), viewer, fog_density, fog_base, fog_falloff, fog_start, fog_curve, fog_direction, fog_lean, fog_tilt, fog_band_density, fog_band_height, fog_band_thickness, fog_tint, fog_glow, sky_strength, sky_turn, key_toward, key_color, key_radius, axes_x, axes_y, axes_z, units_per_metre, levels_map);
    out_color = mix(result4, result5.xyz, result5.w * sky_fog);
    out_alpha = 1.0;
}

// The sky as a rough mirror shows it. At a roughness of 1, it is the light on a white wall that faces that way.
vec3 blurred_along(vec3 direction, float roughness, float sky_strength, float sky_turn, vec3 axes_x, vec3 axes_y, vec3 axes_z, sampler2D levels_map) {
    vec3 result1 = into_sky(direction, axes_x, axes_y, axes_z, sky_turn);
    vec3 result2 = blurred_color(result1, roughness, levels_map);
    return result2 * sky_strength;
}

// GGX, widened by the sun's size, and with what a rough surface sends back only after further bounces.
float sun_glint(vec3 ray, vec3 facing, float roughness, vec3 toward, float radius) {
    float v1 = max(roughness * roughness, 0.008);
    float v2 = v1 * v1 + radius * radius / 8.0;
    vec3 v3 = toward - ray;
    float v4 = max(dot(facing, v3 / max(sqrt(dot(v3, v3)), 0.000000000001)), 0.0);
    float v5 = min(v4, 1.0);
    float v6 = v5 * v5 * (v2 - 1.0) + 1.0;
    float v7 = min(max(dot(facing, toward), 0.0), 1.0);
    float v8 = max(-dot(facing, ray), 0.0001);
    float v9 = v2 / (v6 * v6 * 3.1415927) * (0.5 / mix(2.0 * v7 * v8, v7 + v8, v1));
    float v10 = 1.0 - 0.62 * exp2(log2(max(v1, 0.00000000000000000001)) * 1.4);
    return v9 * v7 / v10;
}

// What a surface sends back under the sky and its sun, for an emission. `ray` and `facing` are in the world.
vec3 fake_reflection(vec3 ray, vec3 facing, vec3 color, float roughness, float metallic, float sky_strength, float sky_turn, float exposure, float steadiness, float glints, vec3 key_toward, vec3 key_color, float key_radius, vec3 axes_x, vec3 axes_y, vec3 axes_z, sampler2D levels_map) {
    vec3 result1 = into_sky(ray, axes_x, axes_y, axes_z, sky_turn);
    vec3 v2 = result1 / max(sqrt(dot(result1, result1)), 0.000000000001);
    vec3 result3 = into_sky(facing, axes_x, axes_y, axes_z, sky_turn);
    vec3 v4 = result3 / max(sqrt(dot(result3, result3)), 0.000000000001);
    vec3 v5 = mix(v2 - v4 * (2.0 * dot(v2, v4)), v4, roughness * roughness * roughness);
    vec3 result6 = blurred_color(v5, roughness, levels_map);
    vec3 v7 = key_color * glints;
    vec3 result8 = to_blender_axes(key_toward, axes_x, axes_y, axes_z);
    float result9 = sun_glint(v2, v4, roughness, result8, key_radius);
    vec3 v10 = mix(vec3(0.04, 0.04, 0.04), color, metallic);
    float v11 = exp2(log2(max(1.0 + dot(v2, v4), 0.00000000000000000001)) * 5.0);
    vec3 v12 = mix(v10, max(v10, vec3(1.0 - roughness)), v11);
    vec3 result13 = blurred_color(v4, 1.0, levels_map);
    vec3 v14 = result13 + v7 * (min(max(dot(v4, result8), 0.0), 1.0) / 3.1415927);
    vec3 v15 = (result6 + v7 * result9) * v12 + v14 * color * (1.0 - v12) * (1.0 - metallic);
    float v16 = log2(max(max(exposure, 0.000000001), 0.00000000000000000001));
    return v15 * (sky_strength / exp2(v16 * steadiness));
}

vec3 BakehouseSky(vec3 direction) {
    vec3 baked_result = sky_along(direction, sky_strength, sky_turn, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_FRAME_X, BAKED_FRAME_Y, BAKED_FRAME_Z, sky_map);
    return baked_result;
}

vec3 BakehouseSkyBlurred(vec3 direction, float roughness) {
    vec3 baked_result = blurred_along(direction, roughness, sky_strength, sky_turn, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, levels_map);
    return baked_result;
}

vec3 BakehouseReflection(vec3 ray, vec3 facing, vec3 color, float roughness, float metallic) {
    vec3 baked_result = fake_reflection(ray, facing, color, roughness, metallic, sky_strength, sky_turn, exposure, steadiness, glints, BAKED_KEY_TOWARD, BAKED_KEY_COLOR, BAKED_KEY_RADIUS, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, levels_map);
    return baked_result;
}

vec4 BakehouseFog(vec3 the_point, vec3 camera) {
    vec4 baked_result = height_fog(the_point, camera, fog_density, fog_base, fog_falloff, fog_start, fog_curve, fog_direction, fog_lean, fog_tilt, fog_band_density, fog_band_height, fog_band_thickness, fog_tint, fog_glow, sky_strength, sky_turn, BAKED_KEY_TOWARD, BAKED_KEY_COLOR, BAKED_KEY_RADIUS, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_UNITS_PER_METRE, levels_map);
    return baked_result;
}

#ifdef BAKEHOUSE_LIBRARY
void bakehouse_vertex(vec3 position, vec4 eye, vec3 view_x, vec3 view_y, vec3 view_z, vec4 lens, out vec3 out_result) {
    vec3 baked_result = sky_vertex(position, eye, view_x, view_y, view_z, lens);
    out_result = baked_result;
}

void bakehouse_surface(vec3 position, vec4 eye, vec3 viewer, vec3 placement_x, vec3 placement_y, vec3 placement_z, vec3 placement_origin, out vec3 out_color, out float out_alpha) {
    vec3 baked_color;
    float baked_alpha;
    sky_surface(position, eye, viewer, placement_x, placement_y, placement_z, placement_origin, sky_strength, sky_turn, sky_fog, fog_density, fog_base, fog_falloff, fog_start, fog_curve, fog_direction, fog_lean, fog_tilt, fog_band_density, fog_band_height, fog_band_thickness, fog_tint, fog_glow, BAKED_KEY_TOWARD, BAKED_KEY_COLOR, BAKED_KEY_RADIUS, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_UNITS_PER_METRE, BAKED_FRAME_X, BAKED_FRAME_Y, BAKED_FRAME_Z, sky_map, levels_map, baked_color, baked_alpha);
    out_color = baked_color;
    out_alpha = baked_alpha;
}
#else
uniform mat4 modelMatrix;
uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;
uniform vec3 viewerPosition;  // The main camera's, in the world.
// The standard input `lens`. The clip space's depth runs from `least` to 1, either way round.
vec4 lens_of(mat4 projection, float least) {
    vec4 one = inverse(projection) * vec4(0.0, 0.0, least, 1.0);
    vec4 other = inverse(projection) * vec4(0.0, 0.0, 1.0, 1.0);
    vec2 ends = abs(vec2(one.z, other.z)) / max(abs(vec2(one.w, other.w)), 1e-9);
    return vec4(1.0 / abs(projection[0][0]), 1.0 / abs(projection[1][1]), min(ends.x, ends.y), max(ends.x, ends.y));
}


#ifdef VERTEX
in vec3 position;
out vec3 mesh_position;
flat out vec4 mesh_eye;
flat out mat3 normal_to_world;

void main() {
    mat4 view_to_mesh = inverse(viewMatrix * modelMatrix);
    mesh_eye = projectionMatrix[3][3] > 0.5 ? view_to_mesh[2] : view_to_mesh[3];
    normal_to_world = transpose(inverse(mat3(modelMatrix)));
    vec3 baked_result = sky_vertex(position, mesh_eye, inverse(viewMatrix * modelMatrix)[0].xyz, inverse(viewMatrix * modelMatrix)[1].xyz, inverse(viewMatrix * modelMatrix)[2].xyz, lens_of(projectionMatrix, -1.0));
    mesh_position = baked_result;
    gl_Position = projectionMatrix * viewMatrix * modelMatrix * vec4(mesh_position, 1.0);
}
#else
uniform vec3 sunDirection;  // In the world, towards the sun.
uniform vec3 sunColor;
uniform vec3 ambientColor;
uniform float sunOcclusion;  // How much occlusion darkens the sun too. 0.7 suits most foliage.
in vec3 mesh_position;
flat in vec4 mesh_eye;
flat in mat3 normal_to_world;
out vec4 fragColor;

void main() {
    vec3 baked_color;
    float baked_alpha;
    sky_surface(mesh_position, mesh_eye, viewerPosition, modelMatrix[0].xyz, modelMatrix[1].xyz, modelMatrix[2].xyz, modelMatrix[3].xyz, sky_strength, sky_turn, sky_fog, fog_density, fog_base, fog_falloff, fog_start, fog_curve, fog_direction, fog_lean, fog_tilt, fog_band_density, fog_band_height, fog_band_thickness, fog_tint, fog_glow, BAKED_KEY_TOWARD, BAKED_KEY_COLOR, BAKED_KEY_RADIUS, BAKED_AXES_X, BAKED_AXES_Y, BAKED_AXES_Z, BAKED_UNITS_PER_METRE, BAKED_FRAME_X, BAKED_FRAME_Y, BAKED_FRAME_Z, sky_map, levels_map, baked_color, baked_alpha);
    if (baked_alpha < 0.5) discard;
    fragColor = vec4(baked_color, 1.0);
    // The depth is the mesh's own.
}
#endif
#endif
