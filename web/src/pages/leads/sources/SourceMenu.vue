<script setup lang="ts">
import { History, Layers, Pause, Pencil, Play, RefreshCw, Trash2 } from "@lucide/vue";
import { computed, ref } from "vue";
import { useRouter } from "vue-router";
import { attempt } from "@/api/action";
import { api, at, basedOn, type Schemas, unwrap } from "@/api/client";
import { t as common } from "@/i18n/common";
import { defaultRegion, pathOfQueue } from "@/pages/messaging/queues/queues";
import ActionMenu from "@/ui/ActionMenu.vue";
import { confirm } from "@/ui/confirm";
import type { MenuItem } from "@/ui/menu";
import BackfillDialog from "./BackfillDialog.vue";
import { t } from "./messages";

const { source } = defineProps<{ source: Schemas["Source"] }>();
const emit = defineEmits<{ edit: [] }>();
const router = useRouter();
const backfilling = ref(false);

const groups = computed<MenuItem[][]>(() => {
  const path = at({ id: source.id });
  const edit = { label: common("edit"), icon: Pencil, run: () => emit("edit") };
  const toggle = {
    label: t(source.enabled ? "pause" : "resume"),
    icon: source.enabled ? Pause : Play,
    run: () => attempt(unwrap(api.PATCH("/api/sources/{id}", { ...path, body: { enabled: !source.enabled } }))),
  };
  // A queue is a source for as long as it has the tag.
  if (source.kind === "queue") {
    const [name = "", region = defaultRegion] = source.address.split("@");
    return [
      [
        { label: t("openQueue"), icon: Layers, looks: true, run: () => router.push(pathOfQueue({ name, region }, "details")) },
        toggle,
        edit,
      ],
    ];
  }
  const poll = { label: t("poll"), icon: RefreshCw, run: () => attempt(unwrap(api.POST("/api/sources/{id}/poll", path))) };
  const seen = basedOn({ name: source.name, enabled: source.enabled });
  const remove = (): void =>
    confirm({
      title: t("deleteTitle", { name: source.name }),
      text: t("deleteText"),
      label: common("delete"),
      run: () => unwrap(api.DELETE("/api/sources/{id}", { ...path, ...seen })),
    });
  const backfill = { label: t("backfill"), icon: History, run: () => (backfilling.value = true) };
  const reads = source.kind === "channel" || source.kind === "dialog" ? [poll, backfill] : [poll];
  return [[...(source.enabled ? reads : []), toggle, edit], [{ label: common("delete"), icon: Trash2, danger: true, run: remove }]];
});
</script>

<template>
  <ActionMenu :label="t('actionsFor', { name: source.name })" :groups />
  <BackfillDialog v-if="backfilling" :source @close="backfilling = false" />
</template>
