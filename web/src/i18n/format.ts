import { locale } from ".";
import { t } from "./common";

const units = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
  ["second", 1000],
] as const;

// Making a formatter costs far more than using one, and a scrolling list formats on every frame.
const formatters = new Map<string, unknown>();

function formatter<Options, T>(Kind: new (locale: string, options: Options) => T, options: Options): T {
  const key = Kind.name + locale.value + JSON.stringify(options);
  if (!formatters.has(key)) formatters.set(key, new Kind(locale.value, options));
  return formatters.get(key) as T;
}

export function formatNumber(value: number, options: Intl.NumberFormatOptions = {}): string {
  return formatter(Intl.NumberFormat, options).format(value);
}

export function formatCompact(value: number): string {
  return formatNumber(value, { notation: "compact", maximumFractionDigits: 1 });
}

export function formatPercent(share: number): string {
  return formatNumber(share, { style: "percent" });
}

export function formatBytes(bytes: number): string {
  const names = ["byte", "kilobyte", "megabyte", "gigabyte", "terabyte"];
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), names.length - 1);
  return formatNumber(bytes / 1000 ** power, {
    style: "unit",
    unit: names[power],
    unitDisplay: power ? "short" : "narrow",
    maximumFractionDigits: 1,
  });
}

/** In the largest unit that fits, rounded down. */
export function formatDuration(ms: number): string {
  const [unit, size] = units.find(([, size]) => ms >= size) ?? units[3];
  return formatNumber(Math.floor(ms / size), { style: "unit", unit });
}

export function formatTime(time: number, options: Intl.DateTimeFormatOptions = { dateStyle: "medium", timeStyle: "short" }): string {
  // A post's date is whatever its sender said, and Intl throws on one that a Date cannot hold.
  return Number.isNaN(new Date(time).getTime()) ? "—" : formatter(Intl.DateTimeFormat, options).format(time);
}

/** A calendar day such as 2026-12-01, which is the same in every time zone. */
export function formatDay(day: string): string {
  return formatTime(Date.parse(day), { dateStyle: "medium", timeZone: "UTC" });
}

export function formatAgo(time: number, now: number): string {
  const [unit, size] = units.find(([, size]) => Math.abs(now - time) >= size) ?? units[3];
  if (unit === "second") return t("justNow");
  if (Math.abs(now - time) > 30 * units[0][1]) return formatTime(time, { dateStyle: "medium" });
  return formatter(Intl.RelativeTimeFormat, { style: "short" }).format(Math.trunc((time - now) / size), unit);
}
