// Starts Pyodide from bytes. It fetches nothing, so it minds neither a host's content types nor
// an opaque origin. app/toolchain/python/bundle.py describes the archives.

import { unzipSync } from "fflate";
import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { ENVIRONMENT, Library } from "./library.js";

/** @import {Bytes, Options, Python} from "./library.js" */

const NOWHERE = "file:///pyodide/";
const EMPTY_ZIP = Uint8Array.of(0x50, 0x4b, 5, 6, ...Array(18).fill(0));
// In a worker, an iPad cannot be told from a Mac. Chromium calls itself AppleWebKit/537.
const IS_WEBKIT = navigator.userAgent.includes("AppleWebKit/6");

/** @param {Options} [options] */
export const newLibrary = (options) => new Library(unzipSync, options);

/**
 * @param {{wasm: Bytes, archives: Bytes[], library: Library}} parts
 * @returns {Promise<Python>}
 */
export async function startPython({ wasm, archives, library }) {
  const contents = Promise.all(archives.map((bytes) => library.inflate(bytes)));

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
      env: ENVIRONMENT,
      lockFileContents: /** @type {any} */ ({ info: { abi_version: "2026_0" }, packages: {} }),
      createPyodideModule,
      fsInit: async (fs) => (await contents).splice(0).forEach((files) => library.write(fs, files)),
    }).then(resolve, reject);
  }).finally(() => {
    globalThis.fetch = fetch;
    Object.assign(WebAssembly, { instantiateStreaming, Module });
  });
  library.serve(python);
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
