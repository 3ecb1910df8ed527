import { onScopeDispose, type Ref, shallowRef, watch } from "vue";

/** Follows source once it has been still for a moment. */
export function useDebounced<T>(source: () => T, ms = 200): Readonly<Ref<T>> {
  const settled = shallowRef(source());
  let timer: number | undefined;
  watch(source, (value) => {
    clearTimeout(timer);
    timer = window.setTimeout(() => (settled.value = value), ms);
  });
  onScopeDispose(() => clearTimeout(timer));
  return settled;
}
