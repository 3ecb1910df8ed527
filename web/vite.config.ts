import { fileURLToPath } from "node:url";
import vue from "@vitejs/plugin-vue";
import { defineConfig } from "vitest/config";

// "npm run dev" passes the API on to a running Sluice.
const server: string = process.env.SLUICE_URL ?? "http://127.0.0.1:9324";

// The limits are generous so that a loaded machine passes. Nothing waits for them to run out.
const inBrowser = {
  globalSetup: "tests/support/setup.ts",
  isolate: false,
  testTimeout: 180_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 30_000 } },
};

export default defineConfig({
  plugins: [vue({ features: { optionsAPI: false } })],
  resolve: { alias: { "@": fileURLToPath(new URL("src", import.meta.url)) } },
  define: { __VUE_I18N_LEGACY_API__: false, __VUE_I18N_FULL_INSTALL__: false },
  build: {
    target: ["chrome123", "firefox120", "safari17.5"], // the first with light-dark()
    assetsInlineLimit: 0, // the Content-Security-Policy allows no data: URL
    modulePreload: { polyfill: false },
    license: { fileName: "licenses.txt" },
    rolldownOptions: {
      // Libraries and shared components change less often than pages, so browsers and git keep them longer.
      output: {
        codeSplitting: {
          groups: [
            { name: "libraries", test: /node_modules\/(?!uplot|@atlaskit)/ },
            { name: "shared", test: /src\/(api|i18n|lib|ui)\/(?!TimeChart)/ },
          ],
        },
      },
    },
  },
  server: { proxy: Object.fromEntries(["/api", "/admin", "/ready"].map((path) => [path, { target: server, changeOrigin: false }])) },
  test: {
    maxWorkers: 2,
    projects: [
      { extends: true, test: { name: "unit", include: ["tests/unit/*.test.ts"], testTimeout: 60_000 } },
      { extends: true, test: { name: "browser", include: ["tests/browser/*.test.ts"], ...inBrowser } },
      { extends: true, test: { name: "measure", include: ["tests/measure/*.test.ts"], ...inBrowser, testTimeout: 900_000 } },
    ],
  },
});
