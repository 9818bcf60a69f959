# Prints what Godot's own skies show along some directions, for a panorama and for a cube.
extends SceneTree


func _initialize() -> void:
	var panorama := PanoramaSkyMaterial.new()
	panorama.panorama = load("res://panorama.exr")
	var cube := ShaderMaterial.new()
	cube.shader = Shader.new()
	cube.shader.code = "shader_type sky; uniform samplerCube faces; void sky() { COLOR = texture(faces, EYEDIR).rgb; }"
	cube.set_shader_parameter("faces", load("res://cube.exr"))
	var view := SubViewport.new()
	view.size = Vector2i(3, 3)
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var camera := Camera3D.new()
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_SKY
	camera.environment.sky = Sky.new()
	camera.environment.sky.radiance_size = Sky.RADIANCE_SIZE_32
	view.add_child(camera)
	root.add_child(view)
	var seen := []
	for material in [panorama, cube]:
		camera.environment.sky.sky_material = material
		for way in JSON.parse_string(FileAccess.get_file_as_string("res://ways.json")):
			camera.basis = Basis.looking_at(Vector3(way[0], way[1], way[2]))
			for frame in 2:
				await RenderingServer.frame_post_draw
			var color := view.get_texture().get_image().get_pixel(1, 1)
			seen.append([color.r, color.g, color.b])
	print(JSON.stringify(seen))
	view.free()
	quit()
