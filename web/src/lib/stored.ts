import { type Ref, ref, watch } from "vue";

/** A value that the browser keeps under a key. It stays in memory alone if the storage is full. */
export function useStored<T>(storage: Storage, key: string, fallback: T): Ref<T> {
  const value = ref(JSON.parse(storage.getItem(key) ?? "null") ?? fallback) as Ref<T>;
  watch(
    value,
    () => {
      try {
        storage.setItem(key, JSON.stringify(value.value));
      } catch {
        storage.removeItem(key);
      }
    },
    { deep: true, flush: "sync" },
  );
  return value;
}
