<script setup lang="ts">
import { Ban, Check, SquareCheck, X } from "@lucide/vue";
import { computed, ref, useTemplateRef, watchPostEffect } from "vue";
import { canWrite } from "@/api/session";
import { isPhone } from "@/lib/media";
import { dropDoubleTap } from "@/lib/taps";
import AppButton from "@/ui/AppButton.vue";
import { useBoard } from "./board";
import CardFace from "./CardFace.vue";
import { type Card, titleOf } from "./columns";
import { useCardDrag } from "./dragging";
import { t } from "./messages";
import MoveMenu from "./MoveMenu.vue";
import { rowHeight } from "./window";

const { card } = defineProps<{ card: Card; index: number; tabbable: boolean }>();
const { selected, focusId, menuId, openId, drafts, lists, picking, picked, pick, open, triage } = useBoard();

const link = useTemplateRef<HTMLElement>("link");
const dragged = useCardDrag(useTemplateRef<HTMLElement>("root"), () => card);
const hovered = ref(false);
const isSelected = computed<boolean>(() => selected.value?.id === card.id);
// The buttons are made only for the card in hand, which keeps scrolling cheap.
const hasButtons = computed<boolean>(
  () => canWrite.value && !picking.value && !openId.value && (isPhone.value || hovered.value || menuId.value === card.id),
);

/** With Shift, it picks the cards between too. With Ctrl, the browser opens a tab. */
function onClick(event: MouseEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (event.shiftKey && canWrite.value) pick(card, lists.get(card.col)?.loaded());
  else if (picking.value) pick(card);
  else open(card);
}

watchPostEffect(() => {
  if (focusId.value !== card.id || !link.value || (isPhone.value && openId.value)) return;
  focusId.value = undefined;
  link.value.focus({ preventScroll: true });
  link.value.scrollIntoView({ block: "nearest", inline: "nearest" });
});
</script>

<template>
  <li
    ref="root"
    :class="{ dragged }"
    :style="{ top: `${index * rowHeight}px`, height: `${rowHeight - 8}px` }"
    @pointermove="hovered = true"
    @pointerleave="hovered = false"
  >
    <a
      ref="link"
      :href="`/board?card=${card.id}`"
      :class="{ selected: isSelected, picked: picked.has(card.id) }"
      :tabindex="tabbable ? 0 : -1"
      draggable="false"
      @click="onClick"
      @focus="openId || (selected = card)"
    >
      <CardFace :card :drafted="Boolean(drafts[card.id])" />
    </a>
    <input
      v-if="picking"
      type="checkbox"
      tabindex="-1"
      :checked="picked.has(card.id)"
      :aria-label="t('pickCard', { title: titleOf(card) })"
      @mousedown.prevent
      @change="pick(card)"
    />
    <div v-if="hasButtons" class="buttons" @click.capture="dropDoubleTap">
      <template v-if="!isPhone">
        <AppButton variant="ghost" :icon="Check" :label="t('take')" @click="triage(card, 'taken')" />
        <AppButton variant="ghost" :icon="X" :label="t('notForMe')" @click="triage(card, 'trash')" />
        <AppButton variant="ghost" :icon="Ban" :label="t('spam')" @click="triage(card, 'trash', true)" />
        <AppButton variant="ghost" :icon="SquareCheck" :label="t('keyPick')" @click="pick(card)" />
      </template>
      <MoveMenu :card />
    </div>
  </li>
</template>

<style scoped>
li {
  position: absolute;
  inset-inline: 0;
}
.dragged {
  opacity: 0.4;
}
a {
  display: block;
  height: 100%;
  border: 1px solid var(--line);
  border-radius: 8px;
  background: var(--raised);
  box-shadow: var(--shadow);
  color: inherit;
  text-decoration: none;
}
li:hover a {
  border-color: var(--line-strong);
}
li a.selected {
  border-color: var(--accent);
  outline: 1px solid var(--accent);
  outline-offset: 0;
}
.buttons {
  --control: 26px;
  position: absolute;
  top: 5px;
  right: 5px;
  display: flex;
  border-radius: var(--radius);
  background: var(--raised);
}
a.picked {
  background: var(--accent-soft);
}
input[type="checkbox"] {
  position: absolute;
  right: 7px;
  bottom: 7px;
  width: 24px;
  height: 24px;
}

@media (width < 760px) {
  .buttons {
    --control: 36px;
    inset: auto 2px 2px auto;
  }
}
</style>
