/** Each theme's `color-scheme`. With no theme, it is inherited. @type {Record<string, string>} */
export const COLOR_SCHEMES = { "": "", light: "light", dark: "dark", auto: "light dark" };
