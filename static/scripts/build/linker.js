// Patches to Emscripten's dynamic linker, in pyodide.asm.mjs. scikit-learn loads over a hundred
// compiled modules, and these skip work that is done for each. docs/upgrading.md has their gain.

const EDITS = [
  // It goes through every symbol so far to find the unresolved ones. Now those have a list.
  ["var GOT={};", "var GOT={},unresolved=new Map;"],
  ["mutable:true},-1)}", "mutable:true},-1);unresolved.set(symName,rtn)}"],
  [
    "of Object.entries(GOT)){if(entry.value==-1){",
    "of unresolved){if(entry.value!=-1){unresolved.delete(symName)}else{",
  ],
  // It tells an address from a variable by failing to write to it. Our modules export no variable.
  ["if(isImmutableGlobal(value))", "if(value instanceof WebAssembly.Global)"],
];

/** @param {string} source */
export function withQuickLinker(source) {
  return EDITS.reduce((text, [old, edited]) => {
    const parts = text.split(old);
    if (parts.length !== 2) {
      throw new Error(`Pyodide has changed, and linker.js must follow: it has no one “${old}”.`);
    }
    return parts.join(edited);
  }, source);
}
