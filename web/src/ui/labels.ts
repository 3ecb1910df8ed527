import { onScopeDispose, shallowReactive } from "vue";

/** Those of the forms on the screen, the topmost first. */
const sources = shallowReactive<(() => Record<string, string>)[]>([]);

/** Gives the labels of fields, by their names in the API, while the calling component lives. */
export function useLabels(labels: () => Record<string, string>): void {
  sources.unshift(labels);
  onScopeDispose(() => sources.splice(sources.indexOf(labels), 1));
}

export function labelFor(name: string): string | undefined {
  return sources.map((labels) => labels()).find((labels) => Object.hasOwn(labels, name))?.[name];
}

/** Rewords a server's error, which names a field before a colon, or anywhere if the name is no ordinary word. */
export function withLabels(message: string): string {
  return message
    .replace(/(^|; )([\w.]+)(?:\[\d+\])?(?=: )/g, (whole, before: string, name: string) =>
      labelFor(name) ? before + labelFor(name) : whole,
    )
    .replace(/\b[A-Za-z][a-z]+[A-Z]\w+/g, (name) => labelFor(name) ?? name);
}

/** A field's value as its list of choices words it. */
export function wordsFor(name: string, value: string): string {
  const options = document.querySelectorAll<HTMLOptionElement>(`[data-field="${name}"] option`);
  return [...options].find((option) => option.value === value)?.text ?? value;
}
