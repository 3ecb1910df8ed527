import type { Component } from "vue";

export interface MenuItem {
  label: string;
  run: () => unknown;
  icon?: Component;
  /** A dot in place of the icon. */
  color?: string;
  checked?: boolean;
  danger?: boolean;
}
