// What the build puts into the scripts.

declare const ASSETS: Record<string, { file: string; size: number }>;
/** The version of the settings that today's figures give. */
declare const SETTINGS_VERSION: number;
declare const WIDGETS: Record<string, { settings: string[]; poster: string }>;
declare const STYLES: string;
declare const SITE_SCRIPT: string;
declare const WORKER_SCRIPT: string;
declare const RELEASE: {
  id: string;
  main: string;
  pages: string[];
  files: string[];
  assets: Record<string, number>; // their sizes
  pagesSize: number;
};

// What cell/sandbox.js gives to cell/worker.js.
declare const PORT: MessagePort;

interface HTMLElementTagNameMap {
  "boundary-lab": import("./element/element.js").BoundaryLab;
}

declare module "*.css" {
  const text: string;
  export default text;
}

declare module "pyodide/pyodide.asm.mjs" {
  const createPyodideModule: (settings: object) => Promise<any>;
  export default createPyodideModule;
}
