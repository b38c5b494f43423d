// Runs Python in Pyodide under Node, and prints the value of its last expression, a line of JSON.
// The one argument is JSON: {nodeModules, mounts: {place: folder}, code}.
import { createRequire } from "node:module";
import { join } from "node:path";

const { nodeModules, mounts, code } = JSON.parse(process.argv[2]);
const require = createRequire(import.meta.url);

const pyodide = await require(join(nodeModules, "pyodide")).loadPyodide();
for (const [place, folder] of Object.entries(mounts)) pyodide.mountNodeFS(place, folder);
// `import node` gives Python the way to load a script of its own.
pyodide.registerJsModule("node", { require });
console.log(await pyodide.runPythonAsync(code));
