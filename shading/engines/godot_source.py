"""What a Godot shader needs to wear one of the source's materials. three.js keeps those materials themselves."""

UVS = """\
// The UVs of the source's material: each coordinate is a dot product with (UV, UV2), plus the offset.
uniform vec4 source_u = vec4(1.0, 0.0, 0.0, 0.0);
uniform vec4 source_v = vec4(0.0, 1.0, 0.0, 0.0);
uniform vec2 source_offset = vec2(0.0);"""
LAYING_OUT = "UV = vec2(dot(vec4(UV, UV2), source_u), dot(vec4(UV, UV2), source_v)) + source_offset;"
MAPS = """\
// The rest of the source's material, as glTF has it. The finish holds roughness in green and metallic in blue.
uniform sampler2D source_normal_map : hint_normal, filter_linear_mipmap, repeat_enable;
uniform sampler2D source_finish_map : hint_default_white, filter_linear_mipmap, repeat_enable;
uniform sampler2D source_occlusion_map : hint_default_white, filter_linear_mipmap, repeat_enable;
uniform sampler2D source_emission_map : source_color, hint_default_white, filter_linear_mipmap, repeat_enable;
uniform float source_normal_scale = 0.0;
uniform float source_metallic = 0.0;
uniform vec3 source_emission = vec3(0.0);"""
SHADING = """// A mesh with no UVs has no tangents, so this cannot be a plain NORMAL_MAP.
    if (source_normal_scale != 0.0) {
        vec2 tilt = texture(source_normal_map, UV).xy * 2.0 - 1.0;
        vec3 tilted = TANGENT * tilt.x + BINORMAL * tilt.y + NORMAL * sqrt(max(1.0 - dot(tilt, tilt), 0.0));
        NORMAL = normalize(mix(NORMAL, tilted, source_normal_scale));
    }
    vec3 finish = texture(source_finish_map, UV).rgb;
    ROUGHNESS *= finish.g;
    METALLIC = max(METALLIC, source_metallic * finish.b);
    AO *= texture(source_occlusion_map, UV).r;
    EMISSION += srgb_if(OUTPUT_IS_SRGB, source_emission) * texture(source_emission_map, UV).rgb;"""
