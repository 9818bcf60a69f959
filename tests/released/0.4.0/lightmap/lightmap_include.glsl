// Made by Bakehouse. Baking again overwrites this file.
#ifndef BAKEHOUSE_D9C720ADF466
#define BAKEHOUSE_D9C720ADF466
const float BAKED_V_UP = 0.0;
#endif

#ifndef BAKEHOUSE_5026FB178B54
#define BAKEHOUSE_5026FB178B54
// The baked light at the mesh's lightmap UVs. Multiply it by the surface's colour.
vec3 lightmap_light(vec2 lightmap_uv, float v_up, float light_scale, sampler2D light_map) {
    vec2 v1 = vec2(lightmap_uv.x, (v_up > 0.5 ? 1.0 - lightmap_uv.y : lightmap_uv.y));
    return textureLod(light_map, v1, 0.0).xyz * light_scale;
}
#endif

uniform highp sampler2D light_map;
uniform float light_scale;  // Multiplies the baked light. Start with 1.0.

vec3 BakehouseLightmap(vec2 uv1) {
    vec3 baked_result = lightmap_light(vec2(uv1.x, uv1.y), BAKED_V_UP, light_scale, light_map);
    return baked_result;
}

