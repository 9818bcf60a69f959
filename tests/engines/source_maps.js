// Draws a bake at rest: with its runtime shader, or as three.js loads its mesh, in a standard material.
import * as THREE from 'three';
import { loadBake } from '/project/bakehouse.js';

const SIDE = 200;
const renderer = new THREE.WebGLRenderer();

export async function draw({ isBaked }) {
  const bake = (await loadBake('/project/plant')).set({ wind: [0, 0, 0], sun_occlusion: 0 });
  const [scene, camera] = [new THREE.Scene(), new THREE.OrthographicCamera(-1.1, 1.1, 1.1, -1.1, -2, 2)];
  const sun = new THREE.DirectionalLight('white', 2.5);
  sun.position.set(0.6, 0.5, 0.7);
  scene.add(isBaked ? bake.object() : bake.models.mesh.scene, sun, new THREE.AmbientLight('white', 0.5));
  renderer.setSize(SIDE, SIDE);
  renderer.render(scene, camera);
  const [gl, pixels] = [renderer.getContext(), new Uint8Array(4 * SIDE * SIDE)];
  gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return { seen: Array.from(pixels) };
}
