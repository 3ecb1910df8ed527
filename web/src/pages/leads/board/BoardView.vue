<script setup lang="ts">
import { ClipboardPaste, Download, Keyboard, Plus } from "@lucide/vue";
import { computed, defineAsyncComponent, ref } from "vue";
import { useBoards } from "@/api/boards";
import type { Schemas } from "@/api/client";
import { t as common } from "@/i18n/common";
import { isPhone } from "@/lib/media";
import { useUrlState, withQuery } from "@/lib/url";
import AppButton from "@/ui/AppButton.vue";
import IfWritable from "@/ui/IfWritable.vue";
import LoadState from "@/ui/LoadState.vue";
import PageFrame from "@/ui/PageFrame.vue";
import SearchBox from "@/ui/SearchBox.vue";
import { provideBoard } from "./board";
import BoardColumn from "./BoardColumn.vue";
import BoardTools from "./BoardTools.vue";
import CardPanel from "./CardPanel.vue";
import CollapsedColumn from "./CollapsedColumn.vue";
import { type Column, columnsOf } from "./columns";
import ColumnTabs from "./ColumnTabs.vue";
import { useBoardKeys } from "./keys";
import { t } from "./messages";
import { usePasting } from "./paste";
import ShortcutsDialog from "./ShortcutsDialog.vue";

const BoardDialog = defineAsyncComponent(() => import("./BoardDialog.vue"));
const PasteDialog = defineAsyncComponent(() => import("./PasteDialog.vue"));
const ProfileDialog = defineAsyncComponent(() => import("./ProfileDialog.vue"));

const { data: boards, error } = useBoards();
const columns = computed<Column[]>(() => (boards.value ? columnsOf(boards.value) : []));
const board = provideBoard(columns);
const { search, filters, narrowed, sort, folded, dialog, openId } = board;

// A phone shows this column alone.
const col = useUrlState().param("col", "inbox");
const current = computed<string>(() => (columns.value.some(({ id }) => id === col.value) ? col.value : "inbox"));
const shown = computed<Column[]>(() => columns.value.filter(({ id }) => !isPhone.value || id === current.value));

const editing = ref<{ board?: Schemas["Board"] }>();
// The dialog follows a colleague's changes, and outlives the board's deletion.
const edited = computed(() => boards.value?.items.find(({ id }) => id === editing.value?.board?.id) ?? editing.value?.board);
const helping = ref(false);
useBoardKeys(board, () => (helping.value = true));

const pasted = ref("");
usePasting((text) => ([pasted.value, dialog.value] = [text, "paste"]));

function closePaste(): void {
  [pasted.value, dialog.value] = ["", undefined];
}
</script>

<template>
  <PageFrame :title="t('title')" flush>
    <template #actions>
      <SearchBox v-model="search" :label="t('search')" />
      <IfWritable>
        <AppButton :icon="ClipboardPaste" compact @click="dialog = 'paste'">{{ t("paste") }}</AppButton>
        <AppButton :icon="Plus" compact @click="editing = {}">{{ t("newBoard") }}</AppButton>
      </IfWritable>
      <AppButton
        class="wide-only"
        variant="ghost"
        :icon="Download"
        :label="common('exportCsv')"
        :download="withQuery('/api/leads/export.csv', filters)"
      />
      <AppButton class="wide-only" variant="ghost" :icon="Keyboard" :label="t('shortcuts')" @click="helping = true" />
    </template>

    <LoadState v-if="!boards" class="grow" :error />
    <div v-else class="board" :inert="isPhone && openId !== ''">
      <BoardTools :due="boards.due" />
      <ColumnTabs v-if="isPhone" :current @choose="col = $event" />
      <div class="columns">
        <template v-for="column in shown" :key="column.id">
          <CollapsedColumn
            v-if="folded.includes(column.id) && !narrowed && !isPhone"
            :column
            @expand="folded = folded.filter((id) => id !== column.id)"
          />
          <BoardColumn v-else :column @edit="editing = { board: column.board }" @collapse="folded.push(column.id)" />
        </template>
      </div>
    </div>
    <CardPanel v-if="openId" />
    <BoardDialog v-if="editing" :board="edited" @close="editing = undefined" />
    <PasteDialog v-if="dialog === 'paste'" :pasted @close="closePaste" />
    <ProfileDialog v-if="dialog === 'profile'" @saved="sort = 'fit'" @close="dialog = undefined" />
    <ShortcutsDialog v-if="helping" @close="helping = false" />
  </PageFrame>
</template>

<style scoped>
.board {
  display: flex;
  flex: 1;
  flex-direction: column;
  min-width: 0;
}
.columns {
  display: flex;
  flex: 1;
  gap: 10px;
  min-height: 0;
  padding: 12px;
  overflow-x: auto;
  scroll-padding: 20px;
}

@media (width < 760px) {
  .columns {
    padding: 0;
  }
}
</style>
