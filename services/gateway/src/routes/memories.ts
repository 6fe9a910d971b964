import { SuretyError } from "#base";
import { MemoriesQuery, MemoryPage, MemoryView } from "#contracts";
import { DEFAULT_PAGE, pageOf, route } from "../http/route.ts";

export const memoryRoutes = [
  route({
    name: "listMemories",
    summary: "List memories, newest first",
    method: "get",
    path: "/v1/memories",
    access: ["read"],
    query: MemoriesQuery,
    replies: { 200: { description: "A page of memories.", json: MemoryPage } },
    async handle({ http, runtime, caller: { workspaceId }, query }) {
      const { items, last } = await pageOf(query.limit ?? DEFAULT_PAGE, (limit) =>
        runtime.store.memories.list({ ...query, workspaceId, limit }),
      );
      return http.json({ memories: items.map((memory) => MemoryView.parse(memory)), next: last?.id });
    },
  }),

  route({
    name: "deleteMemory",
    summary: "Delete a memory",
    method: "delete",
    path: "/v1/memories/{memoryId}",
    access: ["admin"],
    replies: { 204: { description: "No later run sees it." } },
    async handle({ http, runtime, caller, params }) {
      if (await runtime.store.memories.delete(caller.workspaceId, params.memoryId))
        return http.body(null, 204);
      throw new SuretyError("not_found", "There is no such memory in this workspace. Check the id.");
    },
  }),
];
