<script setup lang="ts">
import "uplot/dist/uPlot.min.css";
import uPlot from "uplot";
import { onMounted, onUnmounted, ref, useTemplateRef, watch } from "vue";
import { formatCompact, formatNumber, formatTime } from "@/i18n/format";

/** Bars over time, `step` milliseconds apart. It is a canvas, so the page must give the numbers as text too. */
const props = defineProps<{ label: string; times: number[]; values: number[]; step: number }>();
const host = useTemplateRef<HTMLElement>("host");
const pointed = ref<number | null>(null);

const height = 180;
const dayMs = 86_400_000;
// A canvas cannot read the theme's variables, so these suit both themes.
const axis: uPlot.Axis = { stroke: "#7d838e", font: "11px Inter, sans-serif", ticks: { show: false }, grid: { stroke: "#8882", width: 1 } };

let chart: uPlot | undefined;
const resizer = new ResizeObserver(([entry]) => entry && chart?.setSize({ width: entry.contentRect.width, height }));

function tickLabels(_: uPlot, ticks: number[], _axis: number, _space: number, apart: number): string[] {
  return ticks.map((tick) => formatTime(tick, apart >= dayMs ? { day: "numeric", month: "short" } : { timeStyle: "short" }));
}

onMounted(() => {
  if (!host.value) return;
  const options: uPlot.Options = {
    width: host.value.clientWidth,
    height,
    ms: 1,
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { show: false } },
    scales: {
      x: { range: (_, min, max) => [min - props.step, max + props.step] },
      y: { range: (_, _min, max) => [0, Math.max(max * 1.1, 4)] },
    },
    axes: [
      { ...axis, grid: { show: false }, size: 28, space: 90, values: tickLabels },
      { ...axis, size: 48, space: 36, values: (_, ticks) => ticks.map(formatCompact) },
    ],
    series: [{}, { fill: "#14a394", width: 0, points: { show: false }, paths: uPlot.paths.bars?.({ size: [0.7, 28], radius: 0.12 }) }],
    hooks: { setCursor: [(plot) => (pointed.value = plot.cursor.idx ?? null)] },
  };
  chart = new uPlot(options, [props.times, props.values], host.value);
  resizer.observe(host.value);
});
watch(
  () => props.values,
  () => chart?.setData([props.times, props.values]),
);
onUnmounted(() => {
  resizer.disconnect();
  chart?.destroy();
});
</script>

<template>
  <figure class="panel padded">
    <figcaption class="row muted small">
      {{ label }}
      <span v-if="pointed !== null" class="push numeric"
        >{{ formatTime(times[pointed] ?? 0) }} · {{ formatNumber(values[pointed] ?? 0) }}</span
      >
    </figcaption>
    <div ref="host" class="host" aria-hidden="true" />
  </figure>
</template>

<style scoped>
.host {
  overflow: hidden;
}
</style>
