# Draws each shot of shots.json from a bake's own scene, and writes what it counted into reports.json.
extends SceneTree

const BACKDROP := Color.MAGENTA


func _initialize() -> void:
	var reports := []
	for shot in JSON.parse_string(FileAccess.get_file_as_string("res://shots.json")):
		reports.append(await draw(shot))
	FileAccess.open("res://reports.json", FileAccess.WRITE).store_string(JSON.stringify(reports))
	quit()


func draw(shot: Dictionary) -> Dictionary:
	var view := SubViewport.new()
	view.size = Vector2i(shot.side, shot.side)
	view.own_world_3d = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(view)
	var bake: Node3D = load("res://" + shot.folder.path_join(shot.scene)).instantiate()
	bake.transform = transform_of(shot.placement)
	for mesh in [bake] + bake.find_children("*", "MeshInstance3D", true, false):
		if mesh is MeshInstance3D:
			set_controls(mesh, shot)
	for node in [bake, camera_of(shot), sun_of(shot)]:
		view.add_child(node)
	for player in bake.find_children("*", "AnimationPlayer"):
		player.play(player.get_animation_list()[0], -1, 0.0)
		player.seek(shot.controls.playhead, true)
	for skeleton in bake.find_children("*", "Skeleton3D") if shot.turns_bones else []:
		for bone in skeleton.get_bone_count():
			var turn := Quaternion(Vector3.RIGHT, shot.turns_bones)
			skeleton.set_bone_pose_rotation(bone, skeleton.get_bone_pose_rotation(bone) * turn)
	for frame in 3:
		await RenderingServer.frame_post_draw
	var picture := view.get_texture().get_image()
	picture.convert(Image.FORMAT_RGBA8)
	FileAccess.open("res://" + shot.picture, FileAccess.WRITE).store_buffer(picture.get_data())
	var triangles := view.get_render_info(Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME)
	view.free()
	return {"triangles": triangles}


func set_controls(mesh: MeshInstance3D, shot: Dictionary) -> void:
	var values: Dictionary = {"time_scale": 0.0, "time_offset": shot.time, "sun_direction": shot.sun}
	values.merge(shot.controls)
	for name in shot.maps:
		var image := Image.new()
		image.load_png_from_buffer(FileAccess.get_file_as_bytes("res://" + shot.maps[name].path))
		image.generate_mipmaps()
		values[name] = ImageTexture.create_from_image(image)
	for surface in mesh.mesh.get_surface_count():
		var material := mesh.get_active_material(surface) as ShaderMaterial
		while material:
			for name in values:
				var value = values[name]
				if value is Array:
					value = str_to_var("Vector%d(%s)" % [value.size(), ", ".join(value.map(str))])
				material.set_shader_parameter(name, value)
			material = material.next_pass


func camera_of(shot: Dictionary) -> Camera3D:
	var camera := Camera3D.new()
	camera.transform = transform_of(shot.camera)
	if shot.is_shadow:
		camera.set_orthogonal(2.0 / shot.zoom, shot.radius / 100.0, shot.radius)
	else:
		camera.set_perspective(rad_to_deg(2.0 * atan(1.0 / shot.zoom)), shot.near, shot.far)
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.background_color = BACKDROP
	camera.environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color.WHITE
	camera.environment.ambient_light_energy = 0.0 if shot.is_shadow else shot.sky_strength
	if shot.is_shadow or shot.cut:
		camera.add_child(wall_of(shot))
	return camera


func wall_of(shot: Dictionary) -> MeshInstance3D:
	var wall := MeshInstance3D.new()
	wall.mesh = QuadMesh.new()
	wall.mesh.size = Vector2.ONE * 4.0 * shot.radius
	wall.position.z = -shot.radius / 2.0 if shot.is_shadow else -shot.cut
	wall.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	wall.material_override = StandardMaterial3D.new()
	if not shot.is_shadow:
		wall.material_override.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		wall.material_override.albedo_color = BACKDROP
	return wall


func sun_of(shot: Dictionary) -> DirectionalLight3D:
	var sun := DirectionalLight3D.new()
	sun.basis = Basis.looking_at(-Vector3(shot.sun[0], shot.sun[1], shot.sun[2]))
	sun.light_energy = shot.sun_strength
	sun.light_specular = 0.0
	sun.shadow_enabled = shot.is_shadow
	sun.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
	sun.directional_shadow_pancake_size = 4.0 * shot.radius
	return sun


func transform_of(columns: Array) -> Transform3D:
	var axes := [0, 4, 8, 12].map(func(at): return Vector3(columns[at], columns[at + 1], columns[at + 2]))
	return Transform3D(axes[0], axes[1], axes[2], axes[3])
