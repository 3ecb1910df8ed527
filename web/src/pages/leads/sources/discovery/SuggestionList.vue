<script setup lang="ts">
import { EyeOff, Plus } from "@lucide/vue";
import { useQuery } from "@tanstack/vue-query";
import { reactive } from "vue";
import { attempt } from "@/api/action";
import { api, unwrap } from "@/api/client";
import { t as common } from "@/i18n/common";
import AppButton from "@/ui/AppButton.vue";
import IfWritable from "@/ui/IfWritable.vue";
import PageSection from "@/ui/PageSection.vue";
import SafeLink from "@/ui/SafeLink.vue";
import { toast } from "@/ui/toast";
import { t as sources } from "../messages";
import { t } from "./messages";
import { discoveryMs } from "./worth";

const { data: suggestions } = useQuery({
  queryKey: ["suggestions"],
  queryFn: () => unwrap(api.GET("/api/discovery/suggestions")),
  refetchInterval: 2 * discoveryMs,
});
const adding = reactive(new Set<string>());
const isHandle = (channel: string): boolean => /^@\w+$/.test(channel);

async function add(name: string): Promise<void> {
  if (adding.has(name)) return;
  adding.add(name);
  await attempt(
    unwrap(api.POST("/api/sources", { body: { text: name } })).then(({ items: [item] }) => {
      if (item?.outcome === "refused") throw new Error(item.detail);
      toast(item?.outcome === "exists" ? sources("existed", { names: name }) : t("added", { name }));
    }),
  );
  adding.delete(name);
}

const setHidden = (channel: string, hidden: boolean): Promise<boolean> =>
  attempt(unwrap(api.PATCH("/api/discovery/suggestions", { body: { channel, hidden } })));

async function hide(name: string): Promise<void> {
  if (await setHidden(name, true)) toast(t("hidden", { name }), { undo: () => setHidden(name, false) });
}
</script>

<template>
  <PageSection v-if="suggestions?.items.length" :title="t('title')" :hint="t('hint')">
    <ul class="panel padded stack">
      <li v-for="{ channel, cards, taken, mentions, example } in suggestions.items" :key="channel" class="row">
        <div class="grow">
          <SafeLink v-if="isHandle(channel)" :to="`https://t.me/${channel.slice(1)}`">{{ channel }}</SafeLink>
          <strong v-else>{{ channel }}</strong>
          <p class="muted small">
            {{ cards ? t("cards", cards) : t("mentions", mentions) }}{{ taken ? `, ${t("ofThemTaken", { n: taken })}` : "" }} ·
            <RouterLink :to="{ path: '/board', query: { card: example } }">{{ t("example") }}</RouterLink>
          </p>
          <p v-if="!isHandle(channel)" class="muted small">{{ t("noHandle") }}</p>
        </div>
        <IfWritable>
          <AppButton
            v-if="isHandle(channel)"
            :icon="Plus"
            :aria-label="t('add', { name: channel })"
            :busy="adding.has(channel)"
            @click="add(channel)"
          >
            {{ common("add") }}
          </AppButton>
          <AppButton variant="ghost" :icon="EyeOff" :label="t('hide', { name: channel })" @click="hide(channel)" />
        </IfWritable>
      </li>
    </ul>
  </PageSection>
</template>
