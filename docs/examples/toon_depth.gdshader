// The depth-edge rim and the screen-space fringe shadow, as a further pass of a toon material in Godot 4.4 or later.
// Put this file in the bake's folder, and write the bake's name into the next line.
shader_type spatial;
render_mode unshaded, blend_premul_alpha, depth_draw_never, shadows_disabled, fog_disabled;
#include "toon_include.gdshaderinc"

uniform sampler2D scene_depth : hint_depth_texture, filter_nearest;
// Towards the sun, in the world.
uniform vec3 sun_direction = vec3(0.5, 0.7, 0.5);
uniform vec3 rim_color : source_color = vec3(0.6, 0.55, 0.5);
// Its alpha is the shadow's strength. Raise that on the face's material alone.
uniform vec4 fringe_color : source_color = vec4(0.7, 0.35, 0.4, 0.0);

float linear_depth(vec2 uv, mat4 unproject) {
    float stored = texture(scene_depth, uv).x;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    stored = stored * 2.0 - 1.0;
#endif
    vec4 seen = unproject * vec4(uv * 2.0 - 1.0, stored, 1.0);
    return -seen.z / seen.w;
}

void fragment() {
    float depth = -VERTEX.z;
    vec2 half_view = 1.0 / vec2(PROJECTION_MATRIX[0][0], PROJECTION_MATRIX[1][1]);
    vec3 light = normalize(mat3(VIEW_MATRIX) * sun_direction);
    float beyond = linear_depth(SCREEN_UV + BakehouseDepthRimOffset(NORMAL, depth, half_view), INV_PROJECTION_MATRIX);
    float sunward = linear_depth(SCREEN_UV + BakehouseScreenFringeOffset(light, depth, half_view), INV_PROJECTION_MATRIX);
    float shade = BakehouseScreenFringeShadow(NORMAL, light, depth, sunward) * fringe_color.a;
    float rim = BakehouseDepthRim(depth, beyond) * smoothstep(-0.4, 0.4, dot(NORMAL, light));
    ALBEDO = rim_color * rim + fringe_color.rgb * shade;
    ALPHA = shade;
}
