import { Braces, Layers, ListFilter, Rss, ScrollText, Settings2, Split, SquareKanban, UserRound } from "@lucide/vue";
import type { Component } from "vue";
import { createRouter, createWebHistory, type RouteLocationNormalized, type RouteRecordRaw } from "vue-router";
import { t } from "@/shell/messages";

declare module "vue-router" {
  interface RouteMeta {
    /** Lists the page in the navigation. */
    nav?: { label: () => string; icon: Component; group: "leads" | "queues" | "manage" };
    withoutLogin?: boolean;
  }
}

function nameAndRegion({ params, query }: RouteLocationNormalized): Record<string, unknown> {
  return { name: params.name, region: [query.region].flat()[0] || undefined };
}

export const pages: RouteRecordRaw[] = [
  {
    path: "/board",
    component: () => import("@/pages/leads/board/BoardView.vue"),
    meta: { nav: { label: () => t("board"), icon: SquareKanban, group: "leads" } },
  },
  {
    path: "/processing",
    component: () => import("@/pages/leads/processing/ProcessingView.vue"),
    meta: { nav: { label: () => t("processing"), icon: ListFilter, group: "leads" } },
  },
  {
    path: "/sources",
    component: () => import("@/pages/leads/sources/SourcesView.vue"),
    meta: { nav: { label: () => t("sources"), icon: Rss, group: "leads" } },
  },
  {
    path: "/queues",
    component: () => import("@/pages/messaging/queues/QueuesView.vue"),
    meta: { nav: { label: () => t("queues"), icon: Layers, group: "queues" } },
  },
  { path: "/queues/:name", component: () => import("@/pages/messaging/queues/QueueView.vue"), props: nameAndRegion },
  {
    path: "/topics",
    component: () => import("@/pages/messaging/topics/TopicsView.vue"),
    meta: { nav: { label: () => t("topics"), icon: Split, group: "queues" } },
  },
  { path: "/topics/:name", component: () => import("@/pages/messaging/topics/TopicView.vue"), props: nameAndRegion },
  {
    path: "/schemas",
    component: () => import("@/pages/messaging/schemas/SchemasView.vue"),
    meta: { nav: { label: () => t("schemas"), icon: Braces, group: "queues" } },
  },
  { path: "/schemas/:name", component: () => import("@/pages/messaging/schemas/SubjectView.vue"), props: true },
  {
    path: "/settings",
    component: () => import("@/pages/leads/settings/SettingsView.vue"),
    meta: { nav: { label: () => t("settings"), icon: Settings2, group: "manage" } },
  },
  {
    path: "/account",
    component: () => import("@/pages/accounts/account/AccountView.vue"),
    meta: { nav: { label: () => t("account"), icon: UserRound, group: "manage" } },
  },
  {
    path: "/audit",
    component: () => import("@/pages/accounts/audit/AuditView.vue"),
    meta: { nav: { label: () => t("audit"), icon: ScrollText, group: "manage" } },
  },
  { path: "/operator", component: () => import("@/pages/accounts/operator/OperatorView.vue"), meta: { withoutLogin: true } },
];

export const router = createRouter({
  history: createWebHistory(),
  routes: [{ path: "/", redirect: "/board" }, ...pages, { path: "/:unknown(.*)*", component: () => import("@/shell/NotFoundView.vue") }],
});
