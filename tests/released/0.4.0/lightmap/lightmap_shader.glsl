// Made by Bakehouse. Baking again overwrites this file.
// GLSL ES 3.00. Put "#version 300 es" before it, and "#define VERTEX" for the vertex stage.
// Upload images with their top row first, and draw both sides. The output is linear.
// It needs no blending.
// With "#define BAKEHOUSE_LIBRARY" it has no main(), and ends in a function for each stage, for a shader of your own.
precision highp float;
precision highp sampler2D;

uniform highp sampler2D color_map;
uniform highp sampler2D light_map;
uniform float light_scale;  // Multiplies the baked light. Start with 1.0.
uniform vec3 tint;  // Multiplies the colour map. Start with vec3(1.0, 1.0, 1.0).
uniform float vertex_tint;  // 1 to multiply by the vertex colour too. Start with 0.0.

const float BAKED_V_UP = 0.0;

// The baked light at the mesh's lightmap UVs. Multiply it by the surface's colour.
vec3 lightmap_light(vec2 lightmap_uv, float v_up, float light_scale, sampler2D light_map) {
    vec2 v1 = vec2(lightmap_uv.x, (v_up > 0.5 ? 1.0 - lightmap_uv.y : lightmap_uv.y));
    return textureLod(light_map, v1, 0.0).xyz * light_scale;
}

// The colour map in the baked light. Give each of the mesh's materials its own map.
void baked_light_paint(vec3 position, vec3 normal, vec2 uv, vec2 uv_dx, vec2 uv_dy, vec3 vertex_color, vec3 tint, float vertex_tint, sampler2D color_map, vec2 lightmap_uv, float v_up, float light_scale, sampler2D light_map, out vec3 out_color, out float out_alpha) {
    vec4 v1 = textureGrad(color_map, uv, uv_dx, uv_dy);
    vec3 v2 = v1.xyz * tint * mix(vec3(1.0, 1.0, 1.0), vertex_color, vertex_tint);
    vec3 result3 = lightmap_light(lightmap_uv, v_up, light_scale, light_map);
    out_color = v2 * result3;
    out_alpha = v1.w;
}

vec3 BakehouseLightmap(vec2 uv1) {
    vec3 baked_result = lightmap_light(vec2(uv1.x, uv1.y), BAKED_V_UP, light_scale, light_map);
    return baked_result;
}

#ifdef BAKEHOUSE_LIBRARY
void bakehouse_surface(vec3 position, vec3 normal, vec2 uv, vec2 uv_dx, vec2 uv_dy, vec3 vertex_color, vec2 uv1, out vec3 out_color, out float out_alpha) {
    vec3 baked_color;
    float baked_alpha;
    baked_light_paint(position, normal, uv, uv_dx, uv_dy, vertex_color, tint, vertex_tint, color_map, vec2(uv1.x, uv1.y), BAKED_V_UP, light_scale, light_map, baked_color, baked_alpha);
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
    baked_light_paint(mesh_position, normalize(mesh_normal) * (gl_FrontFacing ? 1.0 : -1.0), mesh_uv, dFdx(mesh_uv), dFdy(mesh_uv), mesh_color.rgb, tint, vertex_tint, color_map, vec2(mesh_uv1.x, mesh_uv1.y), BAKED_V_UP, light_scale, light_map, baked_color, baked_alpha);
    if (baked_alpha < 0.5) discard;
    fragColor = vec4(baked_color, 1.0);
    // The depth is the mesh's own.
}
#endif
#endif
