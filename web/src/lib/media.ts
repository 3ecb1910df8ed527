import { ref } from "vue";

const phone = matchMedia("(width < 760px)");

/** The same breakpoint as the style sheets'. */
export const isPhone = ref(phone.matches);

phone.addEventListener("change", () => (isPhone.value = phone.matches));
