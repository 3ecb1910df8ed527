<script setup lang="ts">
import { Pencil, Plus, Trash2 } from "@lucide/vue";
import { useQuery } from "@tanstack/vue-query";
import { ref } from "vue";
import { api, type Schemas, unwrap } from "@/api/client";
import { t as common } from "@/i18n/common";
import { atQueue, nameInArn, pathOfQueue } from "@/pages/messaging/queues/queues";
import ActionMenu from "@/ui/ActionMenu.vue";
import AppButton from "@/ui/AppButton.vue";
import { confirm } from "@/ui/confirm";
import IfWritable from "@/ui/IfWritable.vue";
import LoadState from "@/ui/LoadState.vue";
import type { MenuItem } from "@/ui/menu";
import PageSection from "@/ui/PageSection.vue";
import { t } from "./messages";
import SubscriptionDialog from "./SubscriptionDialog.vue";
import type { Topic } from "./topics";

type Subscription = Schemas["Subscription"];

const { topic } = defineProps<{ topic: Topic }>();
const dialog = ref<{ subscription?: Subscription }>();

const { data: subscriptions, error } = useQuery({
  queryKey: ["subscriptions", () => topic.arn],
  queryFn: async () => (await unwrap(api.GET("/api/topics/{name}/subscriptions", atQueue(topic)))).items,
});

/** Empty for another account's queue. */
function pathOf({ queueArn }: Subscription): string {
  const [, , , region, account] = queueArn.split(":");
  return account === topic.arn.split(":")[4] ? pathOfQueue({ name: nameInArn(queueArn), region }) : "";
}

function menuOf(subscription: Subscription): MenuItem[][] {
  const params = { path: { name: topic.name, id: subscription.id }, query: { region: topic.region } };
  function remove(): void {
    const run = (): Promise<unknown> => unwrap(api.DELETE("/api/topics/{name}/subscriptions/{id}", { params }));
    confirm({
      title: t("unsubscribeTitle", { name: nameInArn(subscription.queueArn) }),
      text: t("unsubscribeText"),
      label: t("unsubscribe"),
      run,
    });
  }
  return [
    [{ label: common("edit"), icon: Pencil, run: () => (dialog.value = { subscription }) }],
    [{ label: t("unsubscribe"), icon: Trash2, danger: true, run: remove }],
  ];
}
</script>

<template>
  <PageSection :title="t('subscriptions')">
    <template #actions>
      <IfWritable>
        <AppButton :icon="Plus" @click="dialog = {}">{{ t("subscribe") }}</AppButton>
      </IfWritable>
    </template>
    <LoadState v-if="!subscriptions" :error />
    <p v-else-if="subscriptions.length === 0" class="note">{{ t("noSubscriptions") }}</p>
    <article v-for="subscription in subscriptions" :key="subscription.id" class="panel padded stack tight">
      <div class="row">
        <div class="row wrap grow verbatim">
          <RouterLink v-if="pathOf(subscription)" :to="pathOf(subscription)">{{ nameInArn(subscription.queueArn) }}</RouterLink>
          <span v-else>{{ subscription.queueArn }}</span>
          <span v-if="subscription.attributes.RawMessageDelivery === 'true'" class="badge">{{ t("raw") }}</span>
          <span v-if="subscription.attributes.FilterPolicyScope === 'MessageBody'" class="badge">{{ t("onBody") }}</span>
        </div>
        <ActionMenu :label="t('editSubscription', { name: nameInArn(subscription.queueArn) })" :groups="menuOf(subscription)" />
      </div>
      <code v-if="subscription.attributes.FilterPolicy" class="verbatim muted">{{ subscription.attributes.FilterPolicy }}</code>
      <p v-if="subscription.problem" class="note bad verbatim">{{ subscription.problem }}</p>
    </article>
    <SubscriptionDialog
      v-if="dialog"
      :topic
      :subscription="subscriptions?.find(({ id }) => id === dialog?.subscription?.id) ?? dialog.subscription"
      :taken="subscriptions?.map(({ queueArn }) => queueArn) ?? []"
      @close="dialog = undefined"
    />
  </PageSection>
</template>
