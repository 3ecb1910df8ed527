<script setup lang="ts">
import { reactive, ref } from "vue";
import { api, type Schemas, unwrap } from "@/api/client";
import { t as common } from "@/i18n/common";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import CreatedDialog from "./CreatedDialog.vue";
import { t } from "./messages";
import { asOperator } from "./token";

const emit = defineEmits<{ close: [] }>();
const form = reactive({ name: "", email: "", account_id: "", max_queues: 1000, login: "", password: "" });
const created = ref<Schemas["CreatedTenant"]>();

async function create(): Promise<void> {
  const given = Object.fromEntries(Object.entries(form).filter(([, value]) => value !== ""));
  created.value = await unwrap(api.POST("/admin/tenants", { body: { ...given, name: form.name }, ...asOperator() }));
}
</script>

<template>
  <CreatedDialog v-if="created" :created @close="emit('close')" />
  <FormDialog v-else :title="t('newTenant')" :submit-label="common('create')" :submit="create" @close="created || emit('close')">
    <div class="pair">
      <FormField v-slot="field" :label="common('name')"><input v-model.trim="form.name" v-bind="field" class="input" required /></FormField>
      <FormField v-slot="field" :label="t('maxQueues')"
        ><input v-model="form.max_queues" v-bind="field" class="input" type="number" min="1"
      /></FormField>
      <FormField v-slot="field" :label="t('firstUser')">
        <input
          v-model.trim="form.login"
          v-bind="field"
          class="input"
          autocomplete="off"
          autocapitalize="none"
          :required="form.password !== ''"
        />
      </FormField>
      <FormField v-slot="field" :label="common('password')">
        <input
          v-model="form.password"
          v-bind="field"
          class="input"
          type="password"
          autocomplete="new-password"
          minlength="8"
          :required="form.login !== ''"
        />
      </FormField>
      <FormField v-slot="field" :label="t('email')" :hint="t('emailHint')"
        ><input v-model.trim="form.email" v-bind="field" class="input" type="email"
      /></FormField>
      <FormField v-slot="field" :label="t('accountId')" :hint="t('accountIdHint')">
        <input v-model.trim="form.account_id" v-bind="field" class="input" inputmode="numeric" pattern="\d{12}" />
      </FormField>
    </div>
  </FormDialog>
</template>
