// Made by Bakehouse. Baking again overwrites this file.
#ifndef BAKEHOUSE_D9C720ADF466
#define BAKEHOUSE_D9C720ADF466
const float BAKED_V_UP = 0.0;
#endif

#ifndef BAKEHOUSE_1FC04696E24C
#define BAKEHOUSE_1FC04696E24C
vec2 in_maps(vec2 map_uv, float v_up) {
    return vec2(map_uv.x, (v_up > 0.5 ? 1.0 - map_uv.y : map_uv.y));
}
#endif

#ifndef BAKEHOUSE_2C866DF1A005
#define BAKEHOUSE_2C866DF1A005
// The colour of the line round this point.
vec3 line_color(vec2 map_uv, float v_up, sampler2D outline_color_map) {
    vec2 result1 = in_maps(map_uv, v_up);
    return textureLod(outline_color_map, result1, 0.0).xyz;
}
#endif

uniform highp sampler2D outline_color_map;

vec3 BakehouseLineColor(vec2 uv1) {
    vec3 baked_result = line_color(vec2(uv1.x, uv1.y), BAKED_V_UP, outline_color_map);
    return baked_result;
}

