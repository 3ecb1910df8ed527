import js from "@eslint/js";
import vue from "eslint-plugin-vue";
import globals from "globals";
import typescript from "typescript-eslint";

const typed = ["web/**/*.ts", "web/**/*.vue"];

// Paths are relative to the repository's root, where "make lint-js" runs.
export default [
  { ignores: ["bin/", "web/dist/", "web/src/api/schema.d.ts"] },
  js.configs.recommended,
  ...typescript.configs.strict.map((config) => ({ ...config, files: typed })),
  ...vue.configs["flat/recommended"],
  { files: ["**/*.vue"], languageOptions: { parserOptions: { parser: typescript.parser } } },
  {
    files: typed,
    rules: {
      ...vue.configs["no-layout-rules"].rules, // Prettier lays the code out
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "vue/no-v-html": "error", // posts and messages are text
      "vue/no-undef-components": ["error", { ignorePatterns: ["Router(Link|View)"] }],
      "vue/require-default-prop": "off", // an optional prop's type already says undefined
    },
  },
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: ["web/src/**"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["docs/deploy/load.js"], languageOptions: { globals: { __ENV: "readonly" } } },
  { files: ["web/src/**", "web/tests/**"], languageOptions: { globals: globals.browser } },
];
