// Runs the manual's follow() on a mesh whose spine is turned, and prints the ends that it sets.
const THREE = require('three');
const [code, mesh, listed, turn] = process.argv.slice(2);
const follow = new Function('THREE', `return ${code}`)(THREE);
const loader = require('node:url').pathToFileURL(require.resolve('three/addons/loaders/GLTFLoader.js'));

import(loader).then(async (module) => {
  const read = (path) => require('node:fs').readFileSync(path);
  const file = await new module.GLTFLoader().parseAsync(new Uint8Array(read(mesh)).buffer, '');
  const values = {}, documents = { capsules: JSON.parse(read(listed)) };
  file.scene.getObjectByName('Spine').rotateX(Number(turn));
  follow({ documents, set: (given) => Object.assign(values, given) }, file.scene, new THREE.Group());
  console.log(JSON.stringify(Object.values(values).map((each) => each.slice(0, 3))));
});
