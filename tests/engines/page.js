// Draws one shot with the module that users get, as they would use it.
import * as THREE from 'three';
import { loadBake } from '/project/bakehouse.js';

const BACKDROP = 0xff00ff;
const renderer = new THREE.WebGLRenderer();
Object.assign(renderer.shadowMap, { enabled: true, type: THREE.BasicShadowMap });
// numpy has no highlights.
const DIFFUSE = '#ifdef STANDARD\noutgoingLight = totalDiffuse + totalEmissiveRadiance;\n#endif\n';
THREE.ShaderChunk.opaque_fragment = DIFFUSE + THREE.ShaderChunk.opaque_fragment;

export async function draw(shot) {
  let bake;
  try {
    bake = await loadBake(`/project/${shot.folder.split('/').map(encodeURIComponent).join('/')}`);
    bake.set(shot.controls);
  } catch (error) {
    return { error: error.message };
  }
  for (const [name, map] of Object.entries(shot.maps)) bake.set({ [name]: await ownMap(map) });
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(BACKDROP);
  const [camera, placement] = [cameraOf(shot), new THREE.Matrix4().fromArray(shot.placement)];
  const role = shot.role === 'mesh' ? undefined : shot.role;
  const object = shot.is_instanced ? bake.instances([placement], role) : bake.object(role);
  if (!shot.is_instanced) object.applyMatrix4(placement);
  const mixer = new THREE.AnimationMixer(object);
  for (const clip of object.animations) mixer.clipAction(clip).play();
  mixer.setTime(shot.controls.playhead ?? 0);
  for (const bone of shot.turns_bones ? object.getObjectsByProperty('isBone', true) : []) bone.rotateX(shot.turns_bones);
  scene.add(object, camera, new THREE.AmbientLight(0xffffff, shot.sky_strength * Math.PI * !shot.is_shadow));
  addSun(scene, camera, shot);
  if (shot.has_lamps) addDarkLamps(scene, camera);
  if (shot.is_shadow || shot.cut) camera.add(wall(shot));

  renderer.setSize(shot.side, shot.side);
  bake.update(camera, shot.time);
  renderer.render(scene, camera);
  const report = { triangles: renderer.info.render.triangles, pixels: pixelsOf(shot.side) };
  bake.dispose();
  return report;
}

function cameraOf({ is_shadow, zoom, camera: matrix, radius, near, far }) {
  const camera = is_shadow
    ? new THREE.OrthographicCamera(-1 / zoom, 1 / zoom, 1 / zoom, -1 / zoom, 0, radius)
    : new THREE.PerspectiveCamera(THREE.MathUtils.radToDeg(2 * Math.atan(1 / zoom)), 1, near, far);
  camera.applyMatrix4(new THREE.Matrix4().fromArray(matrix));
  return camera;
}

/** The shadow map's texels are the picture's pixels, so that both read the same mips. */
function addSun(scene, camera, { sun, sun_strength, is_shadow, radius, side }) {
  const light = new THREE.DirectionalLight(0xffffff, sun_strength * Math.PI);
  light.position.fromArray(sun).multiplyScalar(8 * radius).add(camera.position);
  light.target.position.copy(camera.position);
  light.castShadow = is_shadow;
  light.shadow.mapSize.set(side, side);
  const { left, right, top, bottom } = camera;
  Object.assign(light.shadow.camera, { left, right, top, bottom, near: radius, far: 10 * radius });
  scene.add(light, light.target);
}

/** They give no light, but every kind of shadow is drawn and read, so each variant of the shaders must compile. */
function addDarkLamps(scene, camera) {
  for (const lamp of [new THREE.SpotLight(0), new THREE.PointLight(0), new THREE.DirectionalLight(0)]) {
    lamp.castShadow = true;
    lamp.position.copy(camera.position);
    lamp.shadow.mapSize.set(16, 16);
    scene.add(lamp);
  }
}

function wall({ is_shadow, cut, radius }) {
  const material = is_shadow ? new THREE.MeshLambertMaterial() : new THREE.MeshBasicMaterial({ color: BACKDROP });
  const mesh = new THREE.Mesh(new THREE.PlaneGeometry(4 * radius, 4 * radius), material);
  mesh.position.z = is_shadow ? -radius / 2 : -cut;
  mesh.receiveShadow = true;
  return mesh;
}

async function ownMap({ path, is_color }) {
  const texture = await new THREE.TextureLoader().loadAsync(`/project/${path}`);
  const colorSpace = is_color ? THREE.SRGBColorSpace : THREE.NoColorSpace;
  return Object.assign(texture, { flipY: false, wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping, colorSpace });
}

/** RGBA in base 64, with the top row first. */
function pixelsOf(side) {
  const context = new OffscreenCanvas(side, side).getContext('2d');
  context.drawImage(renderer.domElement, 0, 0);
  return btoa(Array.from(context.getImageData(0, 0, side, side).data, (byte) => String.fromCharCode(byte)).join(''));
}
