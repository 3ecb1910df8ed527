import { useQuery, type UseQueryReturnType } from "@tanstack/vue-query";
import { api, type Schemas, unwrap } from "./client";

export function useSettings(): UseQueryReturnType<Schemas["Settings"], Error> {
  return useQuery({ queryKey: ["settings"], queryFn: () => unwrap(api.GET("/api/settings")) });
}
