<script setup lang="ts">
import { Bell, BellOff, EyeOff, Pencil, Reply, UserRound, UserRoundX } from "@lucide/vue";
import { computed, defineAsyncComponent, ref } from "vue";
import { attempt } from "@/api/action";
import { useAssignees } from "@/api/boards";
import { api, at, basedOn, type Schemas, unwrap } from "@/api/client";
import { seesContacts } from "@/api/session";
import { formatTime } from "@/i18n/format";
import ActionMenu from "@/ui/ActionMenu.vue";
import AppButton from "@/ui/AppButton.vue";
import { confirm } from "@/ui/confirm";
import type { MenuItem } from "@/ui/menu";
import { toast } from "@/ui/toast";
import { useBoard } from "./board";
import type { Card } from "./columns";
import { t } from "./messages";

const CorrectDialog = defineAsyncComponent(() => import("./CorrectDialog.vue"));
const ReminderDialog = defineAsyncComponent(() => import("./ReminderDialog.vue"));
const ReplyDialog = defineAsyncComponent(() => import("./ReplyDialog.vue"));

const { card } = defineProps<{ card: Card }>();
const { close, triage } = useBoard();
const { data: logins } = useAssignees();
const dialog = ref<"reply" | "remind" | "correct">();

function mark(body: Pick<Schemas["CardEdit"], "assignee" | "remindAt" | "seen">): Promise<Card> {
  const seen = Object.fromEntries((["assignee", "remindAt"] as const).filter((name) => name in body).map((name) => [name, card[name]]));
  return unwrap(api.PATCH("/api/leads/{id}", { ...at({ id: card.id }), ...basedOn(seen), body }));
}

async function remind(remindAt: number): Promise<void> {
  await mark({ remindAt });
  toast(t("reminderSet", { time: formatTime(remindAt) }));
}

const inAnHour = (): number => Date.now() + 3_600_000;

function morningIn(days: number): number {
  const day = new Date();
  day.setDate(day.getDate() + days);
  return day.setHours(9, 0, 0, 0);
}

function blockAuthor(): void {
  const blocked = card;
  async function run(): Promise<void> {
    const { blockedAuthors } = await unwrap(api.GET("/api/settings"));
    const body = { blockedAuthors: [...blockedAuthors, blocked.author] };
    await unwrap(api.PATCH("/api/settings", { ...basedOn({ blockedAuthors }), body }));
    toast(t("blocked", { author: blocked.author }));
    if (blocked.col !== "trash") triage(blocked, "trash");
  }
  confirm({ title: t("blockTitle", { author: blocked.author }), text: t("blockText"), label: t("block"), run });
}

const reminders = computed<MenuItem[][]>(() => [
  [
    { label: t("inAnHour"), run: () => attempt(remind(inAnHour())) },
    { label: t("tomorrow"), run: () => attempt(remind(morningIn(1))) },
    { label: t("inThreeDays"), run: () => attempt(remind(morningIn(3))) },
    { label: t("inAWeek"), run: () => attempt(remind(morningIn(7))) },
    { label: t("otherTime"), run: () => (dialog.value = "remind") },
  ],
  card.remindAt ? [{ label: t("clearReminder"), icon: BellOff, run: () => attempt(mark({ remindAt: null })) }] : [],
]);
const assignees = computed<MenuItem[][]>(() =>
  [logins.value?.items ?? [], [null]].map((group) =>
    group.map((assignee) => ({
      label: assignee ?? t("nobody"),
      checked: assignee === card.assignee,
      run: () => attempt(mark({ assignee })),
    })),
  ),
);
const others = computed<MenuItem[]>(() => [
  { label: t("correct"), icon: Pencil, run: () => (dialog.value = "correct") },
  { label: t("markUnseen"), icon: EyeOff, run: async () => (await attempt(mark({ seen: false }))) && close() },
  ...(card.author && seesContacts.value ? [{ label: t("blockAuthor"), icon: UserRoundX, danger: true, run: blockAuthor }] : []),
]);
</script>

<template>
  <div class="stack tight">
    <div v-if="card.remindAt && card.reminded" class="note warn row">
      <Bell /><span class="grow">{{ t("reminderDue", { time: formatTime(card.remindAt) }) }}</span>
      <AppButton @click="attempt(mark({ remindAt: null }))">{{ t("done") }}</AppButton>
    </div>
    <div class="row wrap">
      <AppButton :icon="Reply" @click="dialog = 'reply'">{{ t("reply") }}</AppButton>
      <ActionMenu :groups="reminders"
        ><AppButton :icon="Bell" compact>{{ t("remind") }}</AppButton></ActionMenu
      >
      <ActionMenu :groups="assignees"
        ><AppButton :icon="UserRound" compact>{{ t("assign") }}</AppButton></ActionMenu
      >
      <ActionMenu :label="t('moreActions')" :groups="[others]" />
    </div>
    <ReplyDialog v-if="dialog === 'reply'" :card @close="dialog = undefined" />
    <CorrectDialog v-if="dialog === 'correct'" :card @close="dialog = undefined" />
    <ReminderDialog v-if="dialog === 'remind'" :time="Math.max(card.remindAt ?? 0, inAnHour())" :set="remind" @close="dialog = undefined" />
  </div>
</template>
