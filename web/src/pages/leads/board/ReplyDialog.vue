<script setup lang="ts">
import { Pencil } from "@lucide/vue";
import { computed, ref, watch } from "vue";
import type { Schemas } from "@/api/client";
import { isMasked, seesContacts } from "@/api/session";
import { useSettings } from "@/api/settings";
import { contactAddress, webAddress } from "@/lib/links";
import AppButton from "@/ui/AppButton.vue";
import AppDialog from "@/ui/AppDialog.vue";
import CopyButton from "@/ui/CopyButton.vue";
import FormField from "@/ui/FormField.vue";
import SafeLink from "@/ui/SafeLink.vue";
import type { Card } from "./columns";
import { t } from "./messages";
import { blanks, fillIn, replyAddress } from "./reply";
import TemplatesDialog from "./TemplatesDialog.vue";

const { card } = defineProps<{ card: Card }>();
const { data: settings } = useSettings();
const templates = computed<Schemas["ReplyTemplate"][]>(() =>
  settings.value?.replyTemplates.length
    ? settings.value.replyTemplates
    : [{ name: t("firstTemplate"), text: t("firstTemplateText", { title: "{title}" }) }],
);
const chosen = ref(0);
const editing = ref(false);

// It follows the template and the card until the user types.
const typed = ref<string>();
watch(chosen, () => (typed.value = undefined));
const text = computed<string>({
  get: () => typed.value ?? fillIn((templates.value[chosen.value] ?? templates.value[0])?.text ?? "", card),
  set: (value) => (typed.value = value),
});
const unfilled = computed<string[]>(() => blanks.filter((blank) => text.value.includes(blank)));

const ways = computed<{ label: string; to: string }[]>(() => [
  ...card.contacts
    .filter(({ value }) => seesContacts.value && value !== card.applyUrl)
    .map((contact) => {
      const to = replyAddress(contact, text.value, card.title);
      return { label: t(to ? "writeTo" : "openAt", { contact: contact.value }), to: to || contactAddress(contact) };
    }),
  ...(card.applyUrl ? [{ label: t("openAt", { contact: card.applyUrl }), to: webAddress(card.applyUrl) }] : []),
]);
</script>

<template>
  <AppDialog :title="t('reply')">
    <div class="stack">
      <div class="row">
        <select v-model="chosen" class="input" :aria-label="t('template')">
          <option v-for="({ name }, i) in templates" :key="i" :value="i">{{ name }}</option>
        </select>
        <AppButton v-if="!templates.some((one) => isMasked(one.name + one.text))" :icon="Pencil" compact @click="editing = true">{{
          t("templates")
        }}</AppButton>
      </div>
      <FormField v-slot="field" :label="t('replyText')"><textarea v-model="text" v-bind="field" class="input" rows="8" /></FormField>
      <p v-if="unfilled.length" class="note warn">{{ t("unfilled", { blanks: unfilled.join(", ") }) }}</p>
      <div class="row">
        <ul v-if="ways.length" class="grow stack tight">
          <li v-for="{ label, to } in ways" :key="label" class="truncate">
            <SafeLink :to>{{ label }}</SafeLink>
          </li>
        </ul>
        <p v-else class="grow muted">{{ t(seesContacts ? "nobodyToWrite" : "contactsHidden") }}</p>
        <CopyButton :text />
      </div>
    </div>
    <TemplatesDialog v-if="editing" :first="templates" @close="editing = false" />
  </AppDialog>
</template>
