import js from "@eslint/js";
import globals from "globals";

const GIVEN = [
  "ASSETS",
  "WIDGETS",
  "SETTINGS_VERSION",
  "STYLES",
  "SITE_SCRIPT",
  "WORKER_SCRIPT",
  "RELEASE",
  "PORT",
];

export default [
  { ignores: ["tests/samples/"] }, // what releases published, kept as it was
  js.configs.recommended,
  {
    languageOptions: {
      globals: {
        ...globals.browser,
        ...globals.nodeBuiltin,
        ...Object.fromEntries(GIVEN.map((name) => [name, "readonly"])),
      },
    },
    rules: { eqeqeq: "error", "prefer-const": "error" },
  },
];
