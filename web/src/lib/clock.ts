import { ref } from "vue";

/** The time, for everything that says "5 min ago". */
export const now = ref(Date.now());

setInterval(() => (now.value = Date.now()), 20_000);
