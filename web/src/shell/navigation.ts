import type { Component } from "vue";
import { pages } from "@/router";

export interface NavLink {
  path: string;
  label: string;
  icon: Component;
}

export function linksOf(...groups: string[]): NavLink[] {
  return pages.flatMap(({ path, meta }) =>
    meta?.nav && groups.includes(meta.nav.group) ? [{ path, label: meta.nav.label(), icon: meta.nav.icon }] : [],
  );
}
