# Draws each named bake at rest twice: in its own scene, and as Godot imports its mesh, in a standard material.
extends SceneTree


func _initialize() -> void:
	for name in OS.get_cmdline_user_args():
		await draw(name + "_baked", load("res://%s/%s_scene.tscn" % [name, name]).instantiate())
		await draw(name + "_standard", load("res://%s/%s_mesh.glb" % [name, name]).instantiate())
	quit()


func draw(name: String, plant: Node3D) -> void:
	var view := SubViewport.new()
	view.size = Vector2i(200, 200)
	view.own_world_3d = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(view)
	var mesh: MeshInstance3D = plant.find_children("*", "MeshInstance3D", true, false)[0]
	for surface in mesh.mesh.get_surface_count():
		var material := mesh.get_active_material(surface) as ShaderMaterial
		if material:
			material.set_shader_parameter("wind", Vector3.ZERO)
	var camera := Camera3D.new()
	var side := mesh.mesh.get_aabb().get_longest_axis_size()
	camera.position = mesh.mesh.get_aabb().get_center() + Vector3(0, 0, side)
	camera.set_orthogonal(1.1 * side, side / 10, 2 * side)
	camera.environment = Environment.new()
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color(0.4, 0.4, 0.4)
	var sun := DirectionalLight3D.new()
	sun.basis = Basis.looking_at(Vector3(-0.6, -0.5, -0.7))
	for node in [plant, camera, sun]:
		view.add_child(node)
	for frame in 3:
		await RenderingServer.frame_post_draw
	view.get_texture().get_image().save_png("res://%s.png" % name)
	view.free()
