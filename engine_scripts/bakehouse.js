// Made by Bakehouse. Loads a bake of the `gltf` target into three.js, for WebGLRenderer.
//
//     const oak = await loadBake('baked/oak');
//     scene.add(oak.object());
//     oak.set({ wind: [1, 0, 0] });
//     oak.update(camera, seconds);  // Before each frame.
//
// The bake's shader is put into three.js's standard material, so lights, shadows, fog and tone mapping are three.js's.

import * as THREE from 'three';
import { EXRLoader } from 'three/addons/loaders/EXRLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { clone as cloneWithBones } from 'three/addons/utils/SkeletonUtils.js';

/** Loads the folder that holds a bake.json. `gltfLoader` may be one of yours. */
export async function loadBake(folder, { gltfLoader = new GLTFLoader() } = {}) {
  const urlOf = (name) => `${String(folder).replace(/\/$/, '')}/${encodeURIComponent(name)}`;
  const record = await (await fetched(urlOf('bake.json'))).json();
  if (record.format !== 1) throw new Error(`${folder} has format ${record.format}. Update bakehouse.js.`);
  if (record.target !== 'gltf') throw new Error(`${folder} was baked for ${record.target}. Use --target gltf.`);
  if (!record.files.shader.import.controls) throw new Error(`${folder} is from an older Bakehouse. Bake it again.`);

  const loadEach = async (wanted, load) => {
    const entries = Object.entries(record.files).filter(([, file]) => wanted.test(file.path));
    const loaded = entries.map(async ([role, file]) => [role, await load(urlOf(file.path), file.import)]);
    return Object.fromEntries(await Promise.all(loaded));
  };
  const [textures, models, documents, sources] = await Promise.all([
    loadEach(/\.(png|exr)$/, loadTexture),
    loadEach(/\.glb$/, (url) => loadModel(gltfLoader, url)),
    loadEach(/\.json$/, async (url) => (await fetched(url)).json()),
    loadEach(/_shader\.glsl$/, async (url) => (await fetched(url)).text()),
  ]);
  return new Bake(record, textures, models, documents, sources);
}

/** A bake from before 0.4.0 does not say these. */
const SHADER_DEFAULTS = { lit: true, blend: 'cut', faces: 'both', casts_shadows: true, fog: true };

export class Bake {
  #shaders;
  #made = new Map();
  #chosen = new Set();

  constructor(record, textures, models, documents, sources) {
    /** bake.json, and by role: its textures, its parsed .glb files, its JSON documents and its shaders' text. */
    Object.assign(this, { record, textures, models, documents, sources, source: sources.shader });
    const read = ([role, text]) => [role, { ...SHADER_DEFAULTS, ...record.files[role].import, library: new Library(text) }];
    this.#shaders = Object.fromEntries(Object.entries(sources).map(read));
    /** Shared by all that this bake makes. */
    this.uniforms = { time: { value: 0 }, viewer: { value: new THREE.Vector3() }, sun_occlusion: { value: 0.7 } };
    for (const { controls, maps, own_maps } of Object.values(this.#shaders)) {
      for (const [name, value] of Object.entries(controls)) this.uniforms[name] ??= { value };
      for (const [name, role] of Object.entries(maps)) this.uniforms[`${name}_map`] ??= { value: textures[role] };
      for (const [name, each] of Object.entries(own_maps)) this.uniforms[`${name}_map`] ??= { value: plainTexture(each) };
    }
  }

  /** The same files with controls of their own, such as a second building's state. */
  clone() {
    const copy = new Bake(this.record, this.textures, this.models, this.documents, this.sources);
    return copy.set(Object.fromEntries([...this.#chosen].map((name) => [name, this.uniforms[name].value])));
  }

  /** Sets controls to numbers, arrays or vectors, and `NAME_map` to textures. */
  set(values) {
    for (const [name, value] of Object.entries(values)) {
      if (!Object.hasOwn(this.uniforms, name)) {
        throw new Error(`${this.record.name} has no control ${name}. It has ${Object.keys(this.uniforms).join(', ')}.`);
      }
      this.uniforms[name].value = value;
      this.#chosen.add(name);
    }
    return this;
  }

  /** The camera decides the thinning and the sinking, in shadow passes too. */
  update(camera, seconds = performance.now() / 1000) {
    camera.getWorldPosition(this.uniforms.viewer.value);
    this.uniforms.time.value = seconds;
  }

  /** A new object for the scene: a THREE.LOD if the mesh has levels, and a plane for a material with no mesh. */
  object(role = this.#firstRole()) {
    if (this.#isBare(role)) return this.mesh(plane(), role);
    const settings = this.#meshSettings(role);
    if (settings.import_lods) {
      return new Levels(this.models[role].nodes.map((node, at) => [casting(node.clone()), settings.lod_distances[at]]));
    }
    if (!settings.levels) return this.#level(role);
    const levels = Object.entries({ [role]: 0, ...settings.levels });
    return new Levels(levels.map(([each, distance]) => [this.#level(each), distance]), this.uniforms.lod_scale);
  }

  /** One level at each of these Matrix4, as a group with an InstancedMesh for each material. */
  instances(matrices, role = this.#firstRole()) {
    const group = new THREE.Group();
    const shared = new THREE.InstancedBufferAttribute(new Float32Array(matrices.flatMap((each) => each.elements)), 16);
    const level = this.#isBare(role) ? this.object(role) : this.#level(role);
    for (const mesh of meshesOf(level)) {
      const many = new THREE.InstancedMesh(mesh.geometry, mesh.material, matrices.length);
      const { castShadow, receiveShadow, customDepthMaterial, customDistanceMaterial } = mesh;
      group.add(Object.assign(many, { castShadow, receiveShadow, customDepthMaterial, customDistanceMaterial }));
      many.instanceMatrix = shared;
    }
    return group;
  }

  /** The bake's material, or the further one of that name, on a geometry of yours, whose V counts from the top. */
  mesh(geometry, name = undefined) {
    const role = name === undefined ? 'shader' : `${name}_shader`;
    if (!Object.hasOwn(this.#shaders, role)) throw new Error(`${this.record.name} has no material ${name}.`);
    return this.#dress(new THREE.Mesh(geometry), role, null, {});
  }

  /** Frees what the GPU holds, also for clones. */
  dispose() {
    const models = Object.values(this.models).flatMap((model) => model.nodes.flatMap(meshesOf));
    const materials = [...[...this.#made.values()].flat(), ...models.map((mesh) => mesh.material)];
    const values = [...Object.values(this.textures), ...materials.flatMap(Object.values)];
    const own = Object.values(this.#shaders).flatMap((each) => Object.keys(each.own_maps)).map((name) => `${name}_map`);
    values.push(...own.filter((name) => !this.#chosen.has(name)).map((name) => this.uniforms[name].value));
    const textures = values.filter((each) => each?.isTexture);
    for (const each of [...textures, ...materials, ...models.map((mesh) => mesh.geometry)]) each.dispose();
  }

  #firstRole() {
    return 'mesh' in this.models ? 'mesh' : Object.keys(this.models).find((role) => !this.#shaders[`${role}_shader`]);
  }

  #isBare(role) {
    return role === undefined || (Object.hasOwn(this.#shaders, `${role}_shader`) && !this.models[role]);
  }

  #meshSettings(role) {
    if (Object.hasOwn(this.models, role)) return this.record.files[role].import;
    const roles = Object.keys(this.models).join(', ') || 'none';
    throw new Error(`${this.record.name} has no mesh ${role}. It has ${roles}.`);
  }

  #level(role) {
    const settings = this.#meshSettings(role);
    if (!settings.runtime_shader) return casting(cloned(this.models[role]));
    const group = Object.assign(cloned(this.models[role]), { name: role });
    for (const mesh of meshesOf(group)) {
      if (!mesh.geometry.userData.grown) grow(mesh.geometry, settings.bounds_margin);
      this.#dress(mesh, settings.shader ?? 'shader', mesh.material, settings.maps ?? {});
    }
    return group;
  }

  /** A second pass is a child that shares the mesh's geometry, skeleton and morph weights. */
  #dress(mesh, role, source, maps) {
    const shader = this.#shaders[role];
    const passes = (shader.second_passes ?? []).map((each) => this.#dress(mesh.clone(false), each, source, {}));
    for (const pass of passes) mesh.add(Object.assign(pass, { name: '', morphTargetInfluences: mesh.morphTargetInfluences }));
    const key = `${mesh.geometry.id} ${role}`;
    if (!this.#made.has(key)) this.#made.set(key, this.#materials(mesh.geometry, shader, source, maps));
    const [material, customDepthMaterial, customDistanceMaterial] = this.#made.get(key);
    const shadows = { castShadow: shader.casts_shadows, receiveShadow: !shader.shadows_only };
    return Object.assign(mesh, { material, customDepthMaterial, customDistanceMaterial, ...shadows });
  }

  /** For the picture, for the shadows of suns and spots, and for those of point lights. */
  #materials(geometry, shader, source, maps) {
    const lent = shader.wears_source && source?.userData.controls && !maps.color ? source : null;
    const starts = { ...(shader !== this.#shaders.shader && shader.controls), ...lent?.userData.controls, ...(lent?.map && { color_map: lent.map }) };
    if (lent?.roughnessMap) starts.roughness = lent.roughness;
    for (const [name, role] of Object.entries(maps)) starts[`${name}_map`] = this.textures[role];
    const uniforms = {};
    for (const [name, shared] of Object.entries(this.uniforms)) {
      const value = () => (name in starts && !this.#chosen.has(name) ? starts[name] : shared.value);
      uniforms[`bh_${name}`] = Object.defineProperty({}, 'value', { get: value });
    }
    if (lent?.map?.matrixAutoUpdate) lent.map.updateMatrix();
    uniforms.bh_uv_matrix = { value: lent?.map?.matrix ?? new THREE.Matrix3() };

    const program = new Program(shader, geometry, {
      uvChannel: lent?.map?.channel ?? 0,
      isOpaque: Boolean(lent?.map) && !lent.transparent && !lent.alphaTest,
    });
    const seen = new THREE.MeshStandardMaterial({ name: source?.name ?? this.record.name, fog: shader.fog });
    Object.assign(seen, { side: SIDES[shader.faces], forceSinglePass: true }, BLENDS[shader.blend]);
    for (const key of shader.lit && lent?.isMeshStandardMaterial ? LENT : []) seen[key] = lent[key]?.clone?.() ?? lent[key];
    seen.metalness = lent?.metalness ?? 0;
    if (shader.shadows_only) seen.colorWrite = seen.depthWrite = false;
    const materials = [seen, new THREE.MeshDepthMaterial(), new THREE.MeshDistanceMaterial()];
    for (const material of materials) {
      material.onBeforeCompile = (stock) => {
        Object.assign(stock.uniforms, uniforms);
        program.patch(stock, material === seen);
      };
      material.customProgramCacheKey = () => program.key;
    }
    return materials;
  }
}

const SIDES = { both: THREE.DoubleSide, front: THREE.FrontSide, back: THREE.BackSide };
const OVER = { transparent: true, depthWrite: false };
const BLENDS = {
  alpha: OVER,
  multiply: { ...OVER, blending: THREE.CustomBlending, blendSrc: THREE.DstColorFactor, blendDst: THREE.ZeroFactor },
};

/** What a source's material keeps, besides the colour that the bake's surface reads. */
const LENT = [
  ...['normalMap', 'normalScale', 'roughnessMap', 'metalnessMap', 'aoMap', 'aoMapIntensity'],
  ...['emissive', 'emissiveMap', 'emissiveIntensity'],
];

/** A copy at twice the size switches at twice the distance, as it thins. */
class Levels extends THREE.LOD {
  constructor(levels = [], lodScale = { value: 1 }) {
    super();
    for (const [object, distance] of levels) this.addLevel(object, distance);
    this.userData.distances = levels.map(([, distance]) => distance);
    this.lodScale = lodScale;
  }

  copy(source) {
    this.lodScale = source.lodScale;
    return super.copy(source);
  }

  update(camera) {
    const scale = this.matrixWorld.getMaxScaleOnAxis() * this.lodScale.value;
    this.levels.forEach((level, at) => (level.distance = this.userData.distances[at] * scale));
    super.update(camera);
  }
}

// Files

async function fetched(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} cannot be loaded: ${response.status} ${response.statusText}`);
  return response;
}

/** A chain's further levels are in no scene. */
async function loadModel(loader, url) {
  const model = await loader.parseAsync(await (await fetched(url)).arrayBuffer(), url.replace(/[^/]*$/, ''));
  return Object.assign(model, { nodes: await model.parser.getDependencies('node') });
}

async function loadTexture(url, settings) {
  const response = await fetched(url);
  const texture = url.endsWith('.exr') ? fromExr(await response.arrayBuffer(), settings) : await fromPng(response);
  const [linear, nearest] = settings.mipmaps
    ? [THREE.LinearMipmapLinearFilter, THREE.NearestMipmapNearestFilter]
    : [THREE.LinearFilter, THREE.NearestFilter];
  const wrap = settings.wrap === 'repeat' ? THREE.RepeatWrapping : THREE.ClampToEdgeWrapping;
  return Object.assign(texture, {
    colorSpace: settings.srgb ? THREE.SRGBColorSpace : THREE.NoColorSpace,
    generateMipmaps: settings.mipmaps,
    minFilter: settings.filter === 'nearest' ? nearest : linear,
    magFilter: settings.filter === 'nearest' ? THREE.NearestFilter : THREE.LinearFilter,
    wrapS: wrap,
    wrapT: wrap,
    flipY: false,
    needsUpdate: true,
  });
}

/** A browser would multiply by the alpha, which is often data. */
async function fromPng(response) {
  const options = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' };
  return new THREE.Texture(await createImageBitmap(await response.blob(), options));
}

/** Each bit is kept. EXRLoader puts the bottom row first. */
function fromExr(buffer, settings) {
  const type = settings.bits === 32 ? THREE.FloatType : THREE.HalfFloatType;
  const { data, width, height, format } = new EXRLoader().setDataType(type).parse(buffer);
  const [rows, row] = [new data.constructor(data.length), data.length / height];
  for (let y = 0; y < height; y++) rows.set(data.subarray(y * row, (y + 1) * row), (height - 1 - y) * row);
  return new THREE.DataTexture(rows, width, height, format, type);
}

function plainTexture(settings) {
  const texel = new Uint8Array(settings.normal_map ? [128, 128, 255, 255] : [255, 255, 255, 255]);
  return Object.assign(new THREE.DataTexture(texel), { needsUpdate: true });
}

// Objects

function meshesOf(object) {
  return object.getObjectsByProperty('isMesh', true);
}

function casting(object) {
  for (const mesh of meshesOf(object)) mesh.castShadow = mesh.receiveShadow = true;
  return object;
}

function cloned(model) {
  return Object.assign(cloneWithBones(model.scene), { animations: model.animations });
}

/** three.js culls by the bounds, and the vertex shader leaves them. */
function grow(geometry, margin) {
  geometry.boundingBox.expandByScalar(margin);
  geometry.boundingSphere.radius += margin;
  geometry.userData.grown = true;
}

/** Two metres across, facing up. */
function plane() {
  const geometry = new THREE.PlaneGeometry(2, 2).rotateX(-Math.PI / 2);
  geometry.attributes.uv.applyMatrix3(new THREE.Matrix3(1, 0, 0, 0, -1, 1, 0, 0, 1));
  return geometry;
}

// Shaders

/** A bake's GLSL, with its own names out of the way of three.js's, and each stage's signature. */
class Library {
  static #ids = new Map();

  constructor(source) {
    const code = source.replace(/\/\/.*/g, '').match(/([^]*)#ifdef BAKEHOUSE_LIBRARY([^]*?)#else/).slice(1).join('');
    const declared = [...code.matchAll(/^(?:uniform (?:highp )?\w+|void|float|vec\d) (\w+)[;(]/gm)].map((match) => match[1]);
    this.code = code.replace(new RegExp(`\\b(?:${declared.join('|')})\\b`, 'g'), 'bh_$&');
    [this.vertex, this.surface] = ['vertex', 'surface'].map((stage) => signature(code, `bakehouse_${stage}`));
    if (!Library.#ids.has(code)) Library.#ids.set(code, Library.#ids.size);
    this.id = Library.#ids.get(code);
  }
}

function signature(code, name) {
  const parameters = code.match(new RegExp(`void ${name}\\((.*)\\)`))?.[1].split(', ').map((each) => each.split(' '));
  if (!parameters) return null;
  const inputs = parameters.filter((words) => words.length === 2).map(([, input]) => input);
  const results = parameters.filter((words) => words.length === 3).map(([, type, out]) => [type, `bh_${out}`]);
  const call = (given) => {
    const unknown = inputs.find((input) => !(input in given));
    if (unknown) throw new Error(`This bake's shader takes ${unknown}. Update bakehouse.js.`);
    const all = [...inputs.map((input) => given[input]), ...results.map(([, out]) => out)];
    return `${results.map((each) => `${each.join(' ')};`).join(' ')}\nbh_${name}(${all.join(', ')});`;
  };
  return { inputs, results, call };
}

const CHANNELS = [1, 2, 3, 4, 5, 6, 7];
const SHARED_INPUTS = {
  eye: 'bh_eye',
  time: 'bh_time',
  viewer: 'bh_viewer',
  lens: 'bh_lens',
  ...Object.fromEntries(['x', 'y', 'z'].map((axis, at) => [`view_${axis}`, `bh_from_view[${at}].xyz`])),
  ...Object.fromEntries(['x', 'y', 'z', 'origin'].map((axis, at) => [`placement_${axis}`, `bh_placement[${at}].xyz`])),
};
const VERTEX_INPUTS = {
  ...SHARED_INPUTS,
  position: 'bh_posed',
  normal: 'bh_posed_normal',
  tangent: 'bh_posed_tangent',
  bitangent: 'cross(bh_posed_normal, bh_posed_tangent) * bh_in_tangent.w',
  vertex_color: 'bh_in_color.rgb',
  vertex_alpha: 'bh_in_color.a',
  shadow_pass: '0.0',
  ...Object.fromEntries(CHANNELS.map((channel) => [`uv${channel}`, `bh_in_uv${channel}`])),
};
const SURFACE_INPUTS = {
  ...SHARED_INPUTS,
  position: 'bh_at',
  normal: 'normalize(bh_facing) * (gl_FrontFacing ? BH_SIDE : -BH_SIDE)',
  tangent: 'bh_frame[0]',
  bitangent: 'bh_frame[1]',
  vertex_color: 'bh_painted.rgb',
  vertex_alpha: 'bh_painted.a',
  uv: 'bh_at_uv',
  uv_dx: 'dFdx(bh_at_uv)',
  uv_dy: 'dFdy(bh_at_uv)',
  pixel: 'gl_FragCoord.xy',
  pixel_size: 'max(length(dFdx(bh_at)), length(dFdy(bh_at)))',
  to_light: 'normalize(inverse(mat3(bh_to_view)) * BH_TO_SUN)',
  ...Object.fromEntries(CHANNELS.map((channel) => [`uv${channel}`, `bh_at_uv${channel}`])),
};

// Shape keys and bones come before the bake's vertex stage, as they do in other engines.
const POSING = ['morphinstance', 'morphnormal', 'skinbase', 'skinnormal', 'morphtarget', 'skinning'].map(
  (name) => `#include <${name}_vertex>`,
);
const POSE = `
vec3 bh_posed, bh_posed_normal, bh_posed_tangent = bh_in_tangent.xyz;
{
  vec3 transformed = position, objectNormal = normal, objectTangent = bh_posed_tangent;
  ${POSING.join('\n')}
  #ifdef USE_SKINNING
  bh_posed_tangent = normalize(mat3(skinMatrix) * bh_posed_tangent);
  #endif
  bh_posed = transformed;
  bh_posed_normal = normalize(objectNormal);
}`;

const LENS = `
#ifdef USE_REVERSED_DEPTH_BUFFER
vec2 bh_ends = vec2(1.0, 0.0);
#else
vec2 bh_ends = vec2(-1.0, 1.0);
#endif
mat4 bh_from_clip = inverse(projectionMatrix);
bh_ends = -(bh_from_clip[2].z * bh_ends + bh_from_clip[3].z) / (bh_from_clip[2].w * bh_ends + bh_from_clip[3].w);
bh_lens = vec4(1.0 / projectionMatrix[0][0], 1.0 / projectionMatrix[1][1], bh_ends);`;

const TANGENT_FRAME = `
mat2x3 bh_frame = mat2x3(normalize(bh_along.xyz), normalize(cross(bh_facing, bh_along.xyz)) * bh_along.w);`;

// The ways in which U grows and V falls, from their change over a pixel.
const DERIVED_FRAME = `
vec2 bh_dx = dFdx(bh_at_uv), bh_dy = dFdy(bh_at_uv);
float bh_turn = bh_dx.x * bh_dy.y < bh_dx.y * bh_dy.x ? -1.0 : 1.0;
vec3 bh_up = normalize(bh_facing);
vec3 bh_right = (dFdx(bh_at) * bh_dy.y - dFdy(bh_at) * bh_dx.y) * bh_turn;
vec3 bh_upward = (dFdx(bh_at) * bh_dy.x - dFdy(bh_at) * bh_dx.x) * bh_turn;
bh_right = normalize(bh_right - bh_up * dot(bh_right, bh_up));
vec3 bh_across = cross(bh_up, bh_right);
mat2x3 bh_frame = mat2x3(bh_right, bh_across * (dot(bh_across, bh_upward) < 0.0 ? -1.0 : 1.0));`;

const NO_SUN = '#define BH_TO_SUN vec3(0.0, 0.0, 1.0)';
const SUN = `
#if NUM_DIR_LIGHTS > 0
#define BH_TO_SUN directionalLights[0].direction
#else
${NO_SUN}
#endif`;

// It runs before each of three.js's lights.
const LIGHT = `
uniform float bh_sun_occlusion;
void bh_light(inout IncidentLight light, inout ReflectedLight sum, vec3 normal, vec3 color, vec3 factors) {
  light.color *= mix(1.0, factors.x, bh_sun_occlusion) * (light.direction == BH_TO_SUN ? factors.y : 1.0);
  sum.directDiffuse += light.color * BRDF_Lambert(color) * max(-dot(normal, light.direction), 0.0) * factors.z;
  light.color *= 1.0 - factors.z;
}`;
const EACH_LIGHT = `bh_light(directLight, reflectedLight, geometryNormal, diffuseColor.rgb * (1.0 - metalnessFactor),
  vec3(bh_out_occlusion, bh_out_sunlight, bh_out_translucency));`;

const DEPTH = `
vec4 bh_world = bh_placement * vec4(bh_out_point, 1.0);
vec4 bh_clip = projectionMatrix * viewMatrix * bh_world;
#if defined(USE_LOGARITHMIC_DEPTH_BUFFER) && !defined(DISTANCE)
gl_FragDepth = vIsPerspective == 0.0 ? bh_clip.z * 0.5 + 0.5 : log2(1.0 + bh_clip.w) * logDepthBufFC * 0.5;
#elif defined(USE_REVERSED_DEPTH_BUFFER)
gl_FragDepth = bh_clip.z / bh_clip.w;
#else
gl_FragDepth = bh_clip.z / bh_clip.w * 0.5 + 0.5;
#endif`;

// Locals hide three.js's varyings, so that light and shadow fall on the real surface, and not on the card.
const SHADOWED = [
  ['NUM_DIR_LIGHT_SHADOWS', 'vDirectionalShadowCoord', 'directionalShadowMatrix', 'directionalLightShadows'],
  ['NUM_POINT_LIGHT_SHADOWS', 'vPointShadowCoord', 'pointShadowMatrix', 'pointLightShadows'],
  ['NUM_SPOT_LIGHT_COORDS', 'vSpotLightCoord', 'spotLightMatrix'],
];
const whereShadowed = (text) =>
  SHADOWED.map((each) => `\n#if defined(USE_SHADOWMAP) && ${each[0]} > 0\n${text(...each)}\n#endif\n`).join('');
const SHADOW_MATRICES = whereShadowed((count, _, matrix) => `uniform mat4 ${matrix}[${count}];`);
const SHADOW_AT_POINT = '\nvec2 vHighPrecisionZW = bh_clip.zw;\nvec3 vWorldPosition = bh_world.xyz;';
const AT_POINT = `
vec3 vViewPosition = -(viewMatrix * bh_world).xyz;
vec4 bh_world_normal = vec4(normal * mat3(viewMatrix), 0.0);
${whereShadowed((count, varying, matrix, lights) => {
  const bias = lights ? ` + bh_world_normal * ${lights}[i].shadowNormalBias` : '';
  return `vec4 ${varying}[${count}];
  for (int i = 0; i < ${count}; i++) ${varying}[i] = ${matrix}[i] * (bh_world${bias});`;
})}`;

/** A bake's two stages on one geometry, as edits to three.js's own shaders. */
class Program {
  constructor({ library, writes_depth, lit, blend, faces }, geometry, { uvChannel, isOpaque }) {
    const { vertex, surface } = library;
    const takes = (...names) => names.some((name) => surface.inputs.includes(name));
    const inputs = [...(vertex?.inputs ?? []), ...surface.inputs];
    const { attributes } = geometry;
    const uvOf = (channel) => attributes[`uv${channel || ''}`] ?? attributes[`texcoord_${channel}`];

    // Under names of their own, since three.js declares only four UV channels, and only where it needs them.
    const read = [
      ['vec2', 'uv', uvOf(uvChannel), 'vec2(0.0)'],
      ['vec4', 'tangent', attributes.tangent, 'vec4(1.0, 0.0, 0.0, 1.0)'],
      ['vec4', 'color', inputs.some((each) => each.startsWith('vertex_')) && attributes.color, 'vec4(1.0)'],
      ...CHANNELS.map((at) => ['vec2', `uv${at}`, inputs.includes(`uv${at}`) && uvOf(at), 'vec2(0.0)']),
    ].map(([type, name, attribute, otherwise]) => {
      if (attribute) geometry.setAttribute(`bh_in_${name}`, attribute);
      return attribute ? `attribute ${type} bh_in_${name};` : `const ${type} bh_in_${name} = ${otherwise};`;
    });
    const hasFrame = takes('tangent', 'bitangent');
    const sent = [
      ['vec3', 'bh_at', 'bh_moved'],
      ['vec3', 'bh_facing', 'bh_turned'],
      ['vec2', 'bh_at_uv', '(bh_uv_matrix * vec3(bh_in_uv, 1.0)).xy'],
      takes('vertex_color', 'vertex_alpha') && ['vec4', 'bh_painted', 'bh_in_color'],
      hasFrame && attributes.tangent && ['vec4', 'bh_along', 'vec4(bh_led, bh_in_tangent.w)'],
      ...CHANNELS.map((at) => takes(`uv${at}`) && ['vec2', `bh_at_uv${at}`, `bh_in_uv${at}`]),
    ].filter(Boolean);
    const shared = [
      'uniform float bh_time;\nuniform vec3 bh_viewer;\nflat varying vec4 bh_eye;\nflat varying mat4 bh_placement;',
      inputs.includes('lens') ? 'flat varying vec4 bh_lens;' : '',
      ...sent.map(([type, name]) => `varying ${type} ${name};`),
    ].join('\n');
    const results = vertex?.results.map(([, out]) => out) ?? [];
    const [moved = 'bh_posed', turned = 'bh_posed_normal', led = 'bh_posed_tangent'] = results;

    this.vertexHead = `${shared}\nuniform mat3 bh_uv_matrix;\n${read.join('\n')}\n${library.code}`;
    this.vertexStart = `
      bh_placement = modelMatrix;
      #ifdef USE_INSTANCING
      bh_placement *= instanceMatrix;
      #endif
      mat4 bh_from_view = inverse(viewMatrix * bh_placement);
      bh_eye = projectionMatrix[3][3] > 0.5 ? bh_from_view[2] : bh_from_view[3];
      ${inputs.includes('lens') ? LENS : ''}
      ${POSE}
      ${vertex?.call(VERTEX_INPUTS) ?? ''}
      vec3 bh_moved = ${moved}, bh_turned = ${turned}, bh_led = ${led};
      ${sent.map(([, name, value]) => `${name} = ${value};`).join('\n')}`;
    // An opaque material ignores its map's alpha.
    const opaque = `#define textureGrad(map, uv, dx, dy) vec4(textureGrad(map, uv, dx, dy).rgb, 1.0)`;
    this.surfaceHead = `${shared}\n${isOpaque ? `${opaque}\n${library.code}\n#undef textureGrad` : library.code}\n`;
    this.surfaceStart = `
      // three.js turns the winding round to draw back faces.
      #define BH_SIDE ${faces === 'back' ? '(-1.0)' : '1.0'}
      mat4 bh_to_view = viewMatrix * bh_placement;
      ${takes('view_x', 'view_y', 'view_z') ? 'mat4 bh_from_view = inverse(bh_to_view);' : ''}
      ${hasFrame ? (attributes.tangent ? TANGENT_FRAME : DERIVED_FRAME) : ''}
      ${surface.call(SURFACE_INPUTS)}
      `;
    Object.assign(this, { writesDepth: writes_depth, isLit: lit, isCut: blend === 'cut' });
    this.key = [library.id, isOpaque, blend, faces, ...read].join();
  }

  patch(shader, isSeen) {
    const [vertex, fragment] = [new Source(shader.vertexShader), new Source(shader.fragmentShader)];
    for (const line of POSING) vertex.text = vertex.text.replaceAll(line, '');
    vertex.before('void main() {', this.vertexHead).after('void main() {', this.vertexStart);
    vertex.after('#include <begin_vertex>', 'transformed = bh_moved;');
    fragment.before('void main() {', this.surfaceHead + (isSeen ? SUN + LIGHT : NO_SUN));
    const alpha = this.isCut || !isSeen ? 'if (bh_out_alpha < 0.5) discard;' : 'diffuseColor.a = bh_out_alpha;';
    fragment.after('#include <map_fragment>', this.surfaceStart + alpha);
    if (this.writesDepth) {
      fragment.before('void main() {', `uniform mat4 projectionMatrix;\n${isSeen ? SHADOW_MATRICES : ''}`);
      fragment.text = fragment.text.replace('#include <logdepthbuf_fragment>', '');
      fragment.after('#include <alphahash_fragment>', DEPTH + (isSeen ? '' : SHADOW_AT_POINT));
    }
    if (isSeen && !this.isLit) {
      fragment.replace('#include <opaque_fragment>', 'gl_FragColor = vec4(bh_out_color, diffuseColor.a);');
    } else if (isSeen) {
      vertex.after('#include <beginnormal_vertex>', `
        objectNormal = bh_turned;
        #ifdef USE_TANGENT
        objectTangent = bh_led;
        #endif`);
      fragment.after('#include <metalnessmap_fragment>', `
        diffuseColor.rgb *= bh_out_color;
        roughnessFactor *= bh_out_roughness;
        metalnessFactor = max(metalnessFactor, bh_out_metallic);`);
      fragment.after('#include <normal_fragment_begin>', `
        normal = nonPerturbedNormal = normalize(bh_out_normal * inverse(mat3(bh_to_view)));
        #ifdef USE_NORMALMAP_TANGENTSPACE
        tbn[2] = normal;
        #endif`);
      fragment.after('#include <emissivemap_fragment>', `
        totalEmissiveRadiance += bh_out_emission;
        ${this.writesDepth ? AT_POINT : ''}`);
      const lights = THREE.ShaderChunk.lights_fragment_begin.replaceAll('RE_Direct(', `${EACH_LIGHT} RE_Direct(`);
      fragment.replace('#include <lights_fragment_begin>', lights);
      fragment.after('#include <aomap_fragment>', `
        reflectedLight.indirectDiffuse *= bh_out_occlusion;
        reflectedLight.indirectSpecular *= bh_out_occlusion;`);
    }
    Object.assign(shader, { vertexShader: vertex.text, fragmentShader: fragment.text });
  }
}

/** Shader text whose edits fail aloud, should a release of three.js drop a line that they need. */
class Source {
  constructor(text) {
    this.text = text;
  }

  replace(line, text) {
    if (!this.text.includes(line)) throw new Error(`three.js r${THREE.REVISION} lacks ${line}. Update bakehouse.js.`);
    this.text = this.text.replace(line, () => `\n${text}\n`);
    return this;
  }

  before(line, text) {
    return this.replace(line, `${text}\n${line}`);
  }

  after(line, text) {
    return this.replace(line, `${line}\n${text}`);
  }
}
