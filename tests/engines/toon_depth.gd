# Draws a toon bake without and with the manual's depth pass.
extends SceneTree


func _init() -> void:
	var character: Node3D = load("res://toon/toon_scene.tscn").instantiate()
	var camera := Camera3D.new()
	var view := SubViewport.new()
	view.size = Vector2i(400, 400)
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	camera.position = Vector3(0, 0.66, 4)
	camera.fov = rad_to_deg(2 * atan(0.7 / 4))
	root.add_child(view)
	view.add_child(character)
	view.add_child(camera)
	await shoot(view, "without")
	var mesh: MeshInstance3D = character.find_children("*", "MeshInstance3D")[0]
	for index in mesh.mesh.get_surface_count():
		var pass_on := ShaderMaterial.new()
		pass_on.shader = load("res://toon/toon_depth.gdshader")
		pass_on.set_shader_parameter("depth_rim_width", 0.02)
		pass_on.set_shader_parameter("screen_fringe_length", 0.04)
		if mesh.mesh.surface_get_material(index).resource_name in ["Skin", "Face"]:
			pass_on.set_shader_parameter("fringe_color", Color(0, 0, 0, 0.5))
		mesh.get_surface_override_material(index).next_pass.next_pass = pass_on
	await shoot(view, "with")
	quit()


func shoot(view: SubViewport, name: String) -> void:
	for frame in 3:
		await RenderingServer.frame_post_draw
	view.get_texture().get_image().save_png("res://%s.png" % name)
