/** Where the worker runs code: a session keeps its workspace, and a lone cell gets a fresh one. */
import { Folder } from "./folder.js";

/**
 * @typedef {object} Task
 * @property {string} session Empty for a lone cell.
 * @property {string} page A lone cell finds no file that another page's code wrote.
 * @property {string} key It changes with whatever could change what the cell does.
 * @property {string} name The code's file name in a traceback.
 * @property {string} code
 * @property {string} check
 * @property {boolean} hideWanted A failed check then does not print the value that it wanted.
 * @property {boolean} mayFail Later cells run even if this one stops with an error.
 */

export class Workspaces {
  #python;
  #runner;
  /** @type {Map<string, {session: any, folder: Folder}>} app/cell/session.py has the session. */
  #sessions = new Map();
  /** @type {Folder[]} That of the last lone cell to run, and then those that figures still use. */
  #folders = [];
  #lastPage = "";

  /** @param {import("pyodide").PyodideAPI} python @param {any} runner of app/cell/runner.py */
  constructor(python, runner) {
    this.#python = python;
    this.#runner = runner;
  }

  /**
   * @param {string} name A session's.
   * @param {string[]} keys Those of the cells above the one that is to run.
   * @returns {number} How many of them need not run again.
   */
  resume(name, keys) {
    if (!this.#sessions.has(name)) {
      const folder = new Folder(this.#python.FS);
      const { Session } = this.#python.pyimport("boundarylab.cell.session");
      this.#sessions.set(name, { session: Session(this.#runner, folder.path), folder });
    }
    return this.#sessions.get(name)?.session.resume(keys);
  }

  /**
   * @param {Task & {files: {name: string, bytes: ArrayBuffer}[]}} task
   * @param {Parameters<Folder["endRun"]>[0]} send Takes the files that the code wrote.
   * @returns {boolean} Whether the next cell of its session can follow.
   */
  run({ session: sessionName, page, key, name, code, check, hideWanted, mayFail, files }, send) {
    const { session, folder = new Folder(this.#python.FS) } = this.#sessions.get(sessionName) ?? {};
    let canGoOn = false;
    if (session) {
      folder.beginRun(files);
      canGoOn = session.run(key, name, code, check, hideWanted, mayFail);
    } else {
      folder.beginRun(files, page === this.#lastPage ? this.#folders[0] : undefined);
      this.#lastPage = page;
      const inUse = this.#folders.filter(({ path }) => this.#runner.is_using(path));
      for (const old of this.#folders) if (!inUse.includes(old)) old.remove();
      this.#folders = [folder, ...inUse];
      const workspace = this.#python.pyimport("boundarylab.cell.workspace").Workspace(folder.path);
      this.#runner.run(code, check, hideWanted, workspace);
      workspace.close();
      workspace.destroy();
    }
    folder.endRun(send);
    return canGoOn;
  }
}
