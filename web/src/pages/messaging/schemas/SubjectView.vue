<script setup lang="ts">
import { Link, Plus, SearchX, Trash2 } from "@lucide/vue";
import { useQuery } from "@tanstack/vue-query";
import { computed, ref } from "vue";
import { useRouter } from "vue-router";
import { api, at, type Schemas, unwrap } from "@/api/client";
import { t as common } from "@/i18n/common";
import { useUrlState } from "@/lib/url";
import { pathOfQueue, type Queue, useQueues } from "@/pages/messaging/queues/queues";
import { schemaTag } from "@/pages/messaging/queues/tags";
import ActionMenu from "@/ui/ActionMenu.vue";
import AppButton from "@/ui/AppButton.vue";
import CodeBlock from "@/ui/CodeBlock.vue";
import { confirm } from "@/ui/confirm";
import EmptyState from "@/ui/EmptyState.vue";
import IfWritable from "@/ui/IfWritable.vue";
import LoadState from "@/ui/LoadState.vue";
import type { MenuItem } from "@/ui/menu";
import PageFrame from "@/ui/PageFrame.vue";
import PageSection from "@/ui/PageSection.vue";
import TimeAgo from "@/ui/TimeAgo.vue";
import BindDialog from "./BindDialog.vue";
import { t } from "./messages";
import ModeField from "./ModeField.vue";
import SchemaDialog from "./SchemaDialog.vue";
import { indented, latestOf, pathOf, seenVersions, type Subject, typeName, useRegistry } from "./schemas";

const { name } = defineProps<{ name: string }>();
const router = useRouter();
const asked = useUrlState().param("version");
const adding = ref(false);
const binding = ref(false);
const { data: registry, error } = useRegistry();
const { data: queues } = useQueues();

const subject = computed<Subject | undefined>(() => registry.value?.items.find((item) => item.name === name));
const current = computed<Schemas["VersionSummary"] | undefined>(
  () => subject.value && (subject.value.versions.find(({ version }) => String(version) === asked.value) ?? latestOf(subject.value)),
);
const version = computed<string>({ get: () => String(current.value?.version), set: (chosen) => (asked.value = chosen) });
const tagged = computed<Queue[]>(() => queues.value?.filter(({ tags }) => tags[schemaTag] === name) ?? []);

const versionRoute = "/api/registry/subjects/{subject}/versions/{version}";
const { data: stored, error: storedError } = useQuery({
  queryKey: ["schema", () => name, version],
  queryFn: () => unwrap(api.GET(versionRoute, at({ subject: name, version: version.value }))),
  enabled: () => !!current.value,
});

function removeVersion(): void {
  const path = { subject: name, version: version.value };
  const options = { ...at(path), ...seenVersions(subject.value) };
  const isLatest = subject.value && current.value === latestOf(subject.value);
  const text = `${t("deleteVersionText")} ${isLatest ? t("previousRules") : ""}`;
  confirm({ title: `${t("deleteVersion", path)}?`, text, label: common("delete"), run: () => unwrap(api.DELETE(versionRoute, options)) });
}

function removeSubject(): void {
  const options = { ...at({ subject: name }), ...seenVersions(subject.value) };
  const run = (): Promise<unknown> => unwrap(api.DELETE("/api/registry/subjects/{subject}", options)).then(() => router.push("/schemas"));
  const names = tagged.value.map((queue) => queue.name).join(", ");
  confirm({
    title: `${t("deleteSubject")}?`,
    text: `${t("deleteSubjectText")} ${names && t("boundNow", { names })}`,
    label: common("delete"),
    run,
  });
}

const menu = computed<MenuItem[][]>(() => [
  [
    ...(subject.value?.versions.length === 1
      ? []
      : [{ label: t("deleteVersion", { version: version.value }), icon: Trash2, danger: true, run: removeVersion }]),
    { label: t("deleteSubject"), icon: Trash2, danger: true, run: removeSubject },
  ],
]);
</script>

<template>
  <PageFrame :title="name" :parent="{ label: t('title'), to: '/schemas' }">
    <template v-if="subject" #actions>
      <IfWritable>
        <AppButton variant="primary" :icon="Plus" compact :disabled="!stored" @click="adding = true">{{ t("newVersion") }}</AppButton>
      </IfWritable>
      <ActionMenu :label="common('actions')" :groups="menu" />
    </template>
    <LoadState v-if="!registry" :error />
    <EmptyState v-else-if="!subject || !current" :icon="SearchX" :title="t('missing')" />
    <template v-else>
      <PageSection :title="typeName(current.type)" :hint="t('schemaId', { id: current.id })">
        <template #actions>
          <span class="muted wide-only"><TimeAgo :time="current.createdAt" /></span>
          <select v-model="version" class="input versions" :aria-label="t('version')">
            <option v-for="each in subject.versions" :key="each.version" :value="String(each.version)">
              {{ t("versionOf", { version: each.version }) }}
            </option>
          </select>
        </template>
        <LoadState v-if="!stored" :error="storedError" />
        <CodeBlock v-else :text="indented(stored.schema)" />
        <p v-if="stored?.references" class="row wrap">
          {{ t("references") }}
          <RouterLink v-for="to in stored.references" :key="to.name" class="verbatim" :to="`${pathOf(to.subject)}?version=${to.version}`">
            {{ to.subject }}
          </RouterLink>
        </p>
        <ModeField :subject :general="registry.mode" />
      </PageSection>
      <PageSection :title="t('queues')" :hint="t('queuesHint')">
        <template #actions>
          <IfWritable v-if="queues && queues.length > tagged.length">
            <AppButton :icon="Link" compact @click="binding = true">{{ t("bindTitle") }}</AppButton>
          </IfWritable>
        </template>
        <CodeBlock :text="`${schemaTag}=${name}`" />
        <p v-if="tagged.length" class="row wrap">
          <RouterLink v-for="queue in tagged" :key="queue.arn" class="verbatim" :to="pathOfQueue(queue)"
            >{{ queue.name }} <span class="badge">{{ queue.region }}</span></RouterLink
          >
        </p>
      </PageSection>
    </template>
    <SchemaDialog v-if="adding" :subject :base="stored" @close="adding = false" />
    <BindDialog v-if="binding && queues" :subject="name" :queues @close="binding = false" />
  </PageFrame>
</template>

<style scoped>
.versions {
  width: auto;
}
</style>
