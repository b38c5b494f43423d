// One host may have several copies of the site, and course pages that use any of them.

const OF_A_SITE = /^(.*\/)(lessons\/[^/]+|embed\/cell|teach|playground|work)$/;

/** Any page but another copy's. @param {string} root this site's path @param {string} page */
export const isOfSite = (root, page) => (OF_A_SITE.exec(page)?.[1] ?? root) === root;
/** @param {string} root @param {string} page */
export const fromRoot = (root, page) => (page.startsWith(root) ? page.slice(root.length) : page);
/** @param {string} root @param {string} page as `fromRoot` gave it */
export const onHost = (root, page) => (page.startsWith("/") ? page : root + page);
