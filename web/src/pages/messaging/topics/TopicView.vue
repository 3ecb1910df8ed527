<script setup lang="ts">
import { SearchX, SendHorizontal, Trash2 } from "@lucide/vue";
import { useQuery } from "@tanstack/vue-query";
import { computed, ref } from "vue";
import { useRouter } from "vue-router";
import { api, ApiError, basedOn, unwrap } from "@/api/client";
import { t as common } from "@/i18n/common";
import { t as queues } from "@/pages/messaging/queues/messages";
import { atQueue } from "@/pages/messaging/queues/queues";
import TagList from "@/pages/messaging/queues/TagList.vue";
import { seenTags } from "@/pages/messaging/queues/tags";
import ActionMenu from "@/ui/ActionMenu.vue";
import AppButton from "@/ui/AppButton.vue";
import CodeBlock from "@/ui/CodeBlock.vue";
import { confirm } from "@/ui/confirm";
import EmptyState from "@/ui/EmptyState.vue";
import IfWritable from "@/ui/IfWritable.vue";
import LoadState from "@/ui/LoadState.vue";
import PageFrame from "@/ui/PageFrame.vue";
import PageSection from "@/ui/PageSection.vue";
import { t } from "./messages";
import PublishDialog from "./PublishDialog.vue";
import SubscriptionList from "./SubscriptionList.vue";

const { name, region } = defineProps<{ name: string; region?: string }>();
const router = useRouter();
const publishing = ref(false);

const { data: topic, error } = useQuery({
  queryKey: ["topic", () => name, () => region],
  queryFn: () => unwrap(api.GET("/api/topics/{name}", atQueue({ name, region }))),
  gcTime: 0,
});

const status = computed<number>(() => (error.value instanceof ApiError ? error.value.status : 0));
const seen = (keys: string[]): ReturnType<typeof basedOn> => seenTags({ tags: topic.value?.tags ?? {} }, keys);

function remove(): void {
  const { createdAt, subscriptions } = topic.value ?? {};
  const options = { ...atQueue({ name, region }), ...basedOn({ createdAt, subscriptions }) };
  const run = (): Promise<unknown> => unwrap(api.DELETE("/api/topics/{name}", options)).then(() => router.push("/topics"));
  confirm({
    title: queues("deleteTitle", { name: `${name} (${topic.value?.region})` }),
    text: t("deleteText"),
    label: common("delete"),
    run,
  });
}

function tag(tags: Record<string, string>): Promise<unknown> {
  return unwrap(api.POST("/api/topics/{name}/tags", { ...atQueue({ name, region }), ...seen(Object.keys(tags)), body: { tags } }));
}

function untag(key: string): Promise<unknown> {
  return unwrap(api.DELETE("/api/topics/{name}/tags/{key}", { params: { path: { name, key }, query: { region } }, ...seen([key]) }));
}
</script>

<template>
  <PageFrame :title="name" :parent="{ label: t('title'), to: '/topics' }">
    <template v-if="topic && status !== 403 && status !== 404" #actions>
      <span class="badge">{{ topic.region }}</span>
      <IfWritable>
        <AppButton variant="primary" :icon="SendHorizontal" compact @click="publishing = true">{{ t("publishMessage") }}</AppButton>
      </IfWritable>
      <ActionMenu :label="common('actions')" :groups="[[{ label: common('delete'), icon: Trash2, danger: true, run: remove }]]" />
    </template>
    <EmptyState v-if="status === 404" role="status" :icon="SearchX" :title="t(topic ? 'deleted' : 'missing')" />
    <LoadState v-else-if="!topic || status === 403" :error />
    <template v-else>
      <SubscriptionList :topic />
      <PageSection :title="queues('details')">
        <CodeBlock :text="topic.arn" />
        <dl v-if="Object.keys(topic.attributes).length" class="panel padded facts mono">
          <template v-for="(value, key) in topic.attributes" :key>
            <dt class="verbatim">{{ key }}</dt>
            <dd class="verbatim">{{ value }}</dd>
          </template>
        </dl>
      </PageSection>
      <TagList :tags="topic.tags" :add="tag" :remove="untag" />
    </template>
    <PublishDialog v-if="publishing && topic" :topic @close="publishing = false" />
  </PageFrame>
</template>
