import js from "@eslint/js";
import globals from "globals";

const BUILD_CONSTANTS = ["ASSETS", "WIDGETS", "MAIN_SCRIPT", "RELEASE"];

export default [
  js.configs.recommended,
  {
    languageOptions: {
      globals: {
        ...globals.browser,
        ...globals.nodeBuiltin,
        ...Object.fromEntries(BUILD_CONSTANTS.map((name) => [name, "readonly"])),
      },
    },
    rules: { eqeqeq: "error", "prefer-const": "error" },
  },
];
