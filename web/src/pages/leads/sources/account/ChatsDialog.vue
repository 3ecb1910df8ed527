<script setup lang="ts">
import { computed, reactive, ref, watch } from "vue";
import { useAction } from "@/api/action";
import { api, at, type Schemas, unwrap } from "@/api/client";
import { t as common } from "@/i18n/common";
import AppButton from "@/ui/AppButton.vue";
import ErrorNote from "@/ui/ErrorNote.vue";
import FormDialog from "@/ui/FormDialog.vue";
import LoadState from "@/ui/LoadState.vue";
import { t } from "./messages";

type Chat = Schemas["TelegramDialog"];

const pageSize = 100;

const { account } = defineProps<{ account: Schemas["TelegramAccount"] }>();
const path = at({ id: account.id });

const list = ref<Schemas["TelegramDialogs"]>();
const topics = reactive(new Map<string, Chat[]>());
/** The ticks that the user has changed, by the chat's id. */
const changed = reactive(new Map<string, boolean>());
const query = ref("");
const folder = ref<"all" | "ticked" | "archived" | number>("all");
const limit = ref(pageSize);
watch([query, folder], () => (limit.value = pageSize));

// Not a query, which every change on the page would repeat: Telegram rations these calls.
const load = useAction(async (forum?: Chat) => {
  const found = await unwrap(api.POST("/api/telegram/accounts/{id}/list-dialogs", { ...path, body: { forum: forum?.ref } }));
  if (!forum) list.value = found;
  else {
    const inItsFolders = found.items.map((topic) => ({ ...topic, folders: forum.folders, archived: forum.archived }));
    topics.set(forum.id, inItsFolders);
  }
});
void load.run();

const isTicked = (chat: Chat): boolean => changed.get(chat.id) ?? chat.sourceId !== "";
const fold = (text: string): string => text.toLowerCase().replaceAll("ё", "е");

const chats = computed<Chat[]>(() => list.value?.items.flatMap((chat) => [chat, ...(topics.get(chat.id) ?? [])]) ?? []);

function isInFolder(chat: Chat): boolean {
  if (typeof folder.value === "number") return chat.folders.includes(list.value?.folders[folder.value] ?? "");
  return { all: true, archived: chat.archived, ticked: chat.sourceId !== "" || changed.has(chat.id) }[folder.value];
}

const found = computed<Chat[]>(() => {
  const words = fold(query.value).split(/\s+/);
  return chats.value.filter((chat) => isInFolder(chat) && words.every((word) => fold(`${chat.title} @${chat.handle}`).includes(word)));
});

function tickFolder(): void {
  for (const chat of found.value) if (chat.kind !== "topic") changed.set(chat.id, true);
}

function save(): Promise<unknown> {
  const tick = chats.value.filter((chat) => isTicked(chat) && !chat.sourceId).map((chat) => chat.ref);
  const untick = chats.value.filter((chat) => !isTicked(chat) && chat.sourceId).map((chat) => chat.sourceId);
  return unwrap(api.PATCH("/api/telegram/accounts/{id}/dialogs", { ...path, body: { tick, untick } }));
}
</script>

<template>
  <FormDialog :title="t('chooseTitle', { name: account.name })" :submit-label="common('save')" :submit="save" :disabled="!list" wide>
    <p class="muted">{{ t("chooseHint") }}</p>
    <template v-if="list">
      <p v-if="list.partial" class="note">{{ t("partial") }}</p>
      <div class="pair">
        <input v-model="query" class="input" type="search" :placeholder="t('search')" :aria-label="t('search')" @keydown.enter.prevent />
        <select v-model="folder" class="input" :aria-label="t('folder')">
          <option value="all">{{ t("all") }}</option>
          <option v-for="(name, i) in list.folders" :key="name" :value="i">{{ name }}</option>
          <option value="archived">{{ t("archived") }}</option>
          <option value="ticked">{{ t("ticked") }}</option>
        </select>
      </div>
      <ul v-if="found.length" class="chats">
        <li v-for="chat in found.slice(0, limit)" :key="chat.id" class="row" :class="{ topic: chat.kind === 'topic' }">
          <label class="row grow">
            <input type="checkbox" :checked="isTicked(chat)" @change="changed.set(chat.id, !isTicked(chat))" />
            <span class="grow">
              {{ chat.title }}
              <span class="muted small">{{ t(chat.kind) }}{{ chat.handle && ` · @${chat.handle}` }}</span>
            </span>
          </label>
          <AppButton
            v-if="chat.kind === 'forum' && !topics.has(chat.id)"
            variant="ghost"
            :aria-label="t('topicsOf', { name: chat.title })"
            :busy="load.busy"
            @click="load.run(chat)"
          >
            {{ t("topics") }}
          </AppButton>
        </li>
        <li v-if="found.length > limit">
          <AppButton variant="ghost" @click="limit += pageSize">{{
            common("showMore", { n: Math.min(found.length - limit, pageSize) })
          }}</AppButton>
        </li>
      </ul>
      <p v-else class="muted">{{ common("nothingFound") }}</p>
      <div v-if="typeof folder === 'number' && found.length" class="row">
        <AppButton @click="tickFolder">{{ t("tickShown") }}</AppButton>
      </div>
    </template>
    <LoadState v-else-if="!load.error" :error="null" />
    <ErrorNote :error="load.error" />
    <div v-if="load.error && !list" class="row">
      <AppButton @click="load.run()">{{ common("retry") }}</AppButton>
    </div>
  </FormDialog>
</template>

<style scoped>
.chats {
  max-height: 50vh;
  overflow-y: auto;
}
.chats label {
  min-height: 36px;
  padding-left: 4px;
  overflow-wrap: anywhere;
  cursor: pointer;
}
.topic {
  padding-left: 24px;
}
</style>
