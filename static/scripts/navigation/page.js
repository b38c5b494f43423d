// One page of the site, for the scripts that bring it to life. A document shows many pages in turn,
// and puts a few by for Back, so a script must do nothing to the window on behalf of a page that
// has been left.

const place = () => location.pathname + location.search;

/** Add to what this entry of the history holds, which several scripts share. @param {object} state */
export const noteInHistory = (state) => history.replaceState({ ...history.state, ...state }, "");

/** Sends "leave" when the reader goes elsewhere, and "return" if they come back to it as it was. */
export class Page extends EventTarget {
  #life = new AbortController();
  /** Aborts once the page can no longer be returned to. */
  signal = this.#life.signal;
  body = document.body;
  place = place();
  isLeft = false;

  /** Back changes the address before anything hears of it. */
  get isShown() {
    return !this.isLeft && this.place === place();
  }

  /** After Back, a page stays under the next one's address until that has come. */
  get address() {
    return new URL(this.isLeft ? this.place : location.href, location.href);
  }

  /**
   * Hear of something outside the page, such as the window, only while the page is shown.
   * @param {EventTarget} target @param {string} type @param {(event: any) => unknown} hear
   * @param {AddEventListenerOptions} [options]
   */
  listen(target, type, hear, options) {
    const { signal } = this;
    target.addEventListener(type, (event) => this.isShown && hear(event), { ...options, signal });
  }

  /**
   * As `listen`, and also on a return, since the page may have missed something meanwhile.
   * @param {EventTarget} target @param {string} type @param {(event: any) => unknown} catchUp
   */
  keepUpWith(target, type, catchUp) {
    this.listen(target, type, catchUp);
    this.addEventListener("return", catchUp);
  }

  /** Now, and whenever the address may have another fragment. @param {() => unknown} follow */
  followFragment(follow) {
    this.keepUpWith(window, "hashchange", follow);
    follow();
  }

  leave() {
    this.isLeft = true;
    this.dispatchEvent(new Event("leave"));
  }

  return() {
    this.isLeft = false;
    this.dispatchEvent(new Event("return"));
  }

  end() {
    this.#life.abort();
  }
}

/** On a course page, where nothing is swapped, it is the one for good. */
export let currentPage = new Page();
/** @type {((page: Page) => void)[]} */
const scripts = [];

/** @param {Page} page @param {() => void} replaceBody whose elements take that page for theirs */
export function turnTo(page, replaceBody) {
  currentPage = page;
  replaceBody();
  page.body = document.body;
}

export function runScripts() {
  for (const script of scripts) script(currentPage);
}

/**
 * Run a script for this page and each later one, if its template names the script.
 * @param {string} name @param {(page: Page) => void} open
 */
export function onEachPage(name, open) {
  /** @param {Page} page */
  const script = (page) => {
    if (!page.body.dataset.scripts?.split(" ").includes(name)) return;
    latest.set(name, page.body);
    open(page);
  };
  scripts.push(script);
  script(currentPage);
}

/** @type {Map<string, HTMLElement>} */
const latest = new Map();

/**
 * Finds the parts of a script's page by their ids, even if that page has been left meanwhile.
 * @param {string} name @returns {(id: string) => any}
 */
export const partsOf = (name) => (id) => latest.get(name)?.querySelector(`#${CSS.escape(id)}`);
