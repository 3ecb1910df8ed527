import js from "@eslint/js";
import globals from "globals";

// Paths are relative to the repository's root, where "make lint-js" runs.
export default [
  { ignores: ["web/dist/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: ["web/src/**"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["web/src/**"], languageOptions: { globals: globals.browser } },
];
