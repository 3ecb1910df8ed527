import "./styles/index.css";
import { VueQueryPlugin } from "@tanstack/vue-query";
import { createApp } from "vue";
import { queryClient } from "./api/queries";
import App from "./App.vue";
import { router } from "./router";

// After an upgrade the page's next chunk is gone from the server, and only a reload brings its successor.
window.addEventListener("vite:preloadError", () => {
  void fetch("/ready").then((response) => response.ok && location.reload(), console.warn);
});

createApp(App).use(router).use(VueQueryPlugin, { queryClient }).mount("#app");
