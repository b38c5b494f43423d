// Starts Pyodide from bytes. It fetches nothing, so it minds neither a host's content types nor
// an opaque origin. app/site/python/bundle.py describes the archives.

import { unzipSync } from "fflate";
import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";

/** @typedef {import("pyodide").PyodideAPI} Python */
/** @typedef {ArrayBuffer | Promise<ArrayBuffer>} Bytes */

const LIBRARY = "/lib/python3.14/site-packages";
const NOWHERE = "file:///pyodide/";
const EMPTY_ZIP = Uint8Array.of(0x50, 0x4b, 5, 6, ...Array(18).fill(0));
// In a worker, an iPad cannot be told from a Mac. Chromium calls itself AppleWebKit/537.
const IS_WEBKIT = navigator.userAgent.includes("AppleWebKit/6");

/** The file system holds these same bytes. @type {Map<string, Uint8Array>} by path */
const unpacked = new Map();

/**
 * @param {object} files
 * @param {Bytes} files.wasm
 * @param {Bytes[]} files.archives
 * @param {(archive: string) => ArrayBuffer | undefined} files.spare gives an archive of unused
 *   modules, at the moment when one of them is imported
 * @returns {Promise<Python>}
 */
export async function startPython({ wasm, archives, spare }) {
  unpacked.clear();
  const contents = Promise.all(archives.map(inflate));

  // Pyodide always fetches these two files itself, and waits for ever if compiling fails.
  const { fetch } = globalThis;
  const { instantiateStreaming, Module } = WebAssembly;
  if (IS_WEBKIT) WebAssembly.Module = new Proxy(Module, { construct: refuseTrampoline });
  const python = await new Promise((resolve, reject) => {
    contents.catch(reject);
    globalThis.fetch = async (address, options) =>
      String(address).startsWith(NOWHERE) ? new Response(EMPTY_ZIP) : fetch(address, options);
    WebAssembly.instantiateStreaming = async (_, imports) => {
      const started = Promise.resolve(wasm).then((bytes) =>
        WebAssembly.instantiate(bytes, imports),
      );
      started.catch(reject);
      return started;
    };
    loadPyodide({
      indexURL: NOWHERE,
      env: { PYTHONPATH: LIBRARY },
      lockFileContents: /** @type {any} */ ({ info: { abi_version: "2026_0" }, packages: {} }),
      createPyodideModule,
      fsInit: async (fs) => (await contents).splice(0).forEach((files) => write(fs, files)),
    }).then(resolve, reject);
  }).finally(() => {
    globalThis.fetch = fetch;
    Object.assign(WebAssembly, { instantiateStreaming, Module });
  });

  /** @param {string} archive @param {string} path */
  const unpackSpare = (archive, path) => {
    const bytes = spare(archive);
    if (bytes)
      write(python.FS, unzipSync(new Uint8Array(bytes), { filter: (f) => f.name === path }));
    return !!bytes;
  };
  const { SpareModules } = python.pyimport("boundarylab.runtime.imports");
  SpareModules(`${LIBRARY}/spare-modules.json`, unpackSpare).install();
  return python;
}

/**
 * Python calls C functions through a small module that needs wasm-GC, which crashes the tab on
 * iOS 18 (WebKit bug 293113). If that module cannot be made, Python calls them through JavaScript.
 * @param {typeof WebAssembly.Module} Module
 * @param {[BufferSource]} given
 */
function refuseTrampoline(Module, [bytes]) {
  if (new TextDecoder().decode(bytes).includes("trampoline_call")) {
    throw new WebAssembly.CompileError("wasm-GC is not safe here.");
  }
  return new Module(bytes);
}

/** Let imports go round the file system. @param {Python} python */
export function importFromMemory(python) {
  const { UnpackedModules } = python.pyimport("boundarylab.runtime.imports");
  UnpackedModules(LIBRARY, (/** @type {string} */ path) => unpacked.get(path)).install();
}

/** Add an archive to a Python that is running. @param {Python} python @param {Bytes} bytes */
export async function unpack(python, bytes) {
  write(python.FS, await inflate(bytes));
  python.pyimport("sys").path_importer_cache.clear(); // `invalidate_caches` imports a dozen modules
}

/** @param {Bytes} pack */
async function inflate(pack) {
  const zip = new Response(await pack).body?.pipeThrough(new DecompressionStream("deflate"));
  return unzipSync(new Uint8Array(await new Response(zip).arrayBuffer()));
}

/** @param {any} fs @param {Record<string, Uint8Array>} files */
function write(fs, files) {
  const folders = new Set();
  for (const [name, content] of Object.entries(files)) {
    const path = `${LIBRARY}/${name}`;
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (!folders.has(folder)) fs.mkdirTree(folder);
    folders.add(folder);
    fs.writeFile(path, content, { canOwn: true });
    unpacked.set(path, content);
  }
}
