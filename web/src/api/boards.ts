import { useQuery, type UseQueryReturnType } from "@tanstack/vue-query";
import { api, type Schemas, unwrap } from "./client";

export function useBoards(): UseQueryReturnType<Schemas["BoardList"], Error> {
  return useQuery({ queryKey: ["boards"], queryFn: () => unwrap(api.GET("/api/boards")) });
}

export function useAssignees(): UseQueryReturnType<{ items: string[] }, Error> {
  return useQuery({ queryKey: ["assignees"], queryFn: () => unwrap(api.GET("/api/leads/assignees")), staleTime: 30_000 });
}
