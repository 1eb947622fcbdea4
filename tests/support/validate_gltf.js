// Prints Khronos's report on a glTF file. Needs the npm package gltf-validator on NODE_PATH.
const fs = require("fs");
require("gltf-validator")
  .validateBytes(new Uint8Array(fs.readFileSync(process.argv[2])))
  .then((report) => console.log(JSON.stringify(report.issues)));
