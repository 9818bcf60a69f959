// What three.js's own background shows along some directions, for a panorama or a row of cube faces.
import * as THREE from 'three';
import { EXRLoader } from 'three/addons/loaders/EXRLoader.js';

const renderer = new THREE.WebGLRenderer();

export async function draw({ layout, ways }) {
  const [scene, camera] = [new THREE.Scene(), new THREE.PerspectiveCamera()];
  scene.background = await (layout === 'cube' ? cube() : panorama());
  renderer.setSize(3, 3);
  const seen = ways.map((way) => {
    camera.lookAt(...way);
    renderer.render(scene, camera);
    const [gl, pixel] = [renderer.getContext(), new Uint8Array(4)];
    gl.readPixels(1, 1, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    return Array.from(pixel.slice(0, 3), (byte) => byte / 255);
  });
  return { seen };
}

async function panorama() {
  const texture = await new EXRLoader().loadAsync('/project/panorama.exr');
  return Object.assign(texture, { mapping: THREE.EquirectangularReflectionMapping });
}

function cube() {
  return new THREE.CubeTextureLoader().loadAsync([0, 1, 2, 3, 4, 5].map((face) => `/project/${face}.png`));
}
