import type { Memories, Memory, MemoryOwner } from "#runtime";
import { termsOf } from "../../store/terms.ts";
import { throughJson } from "./json.ts";

export function memoryMemories() {
  const newestFirst: Memory[] = [];
  const ownedBy = ({ workspaceId, userId }: MemoryOwner) =>
    newestFirst.filter((memory) => memory.workspaceId === workspaceId && memory.userId === userId);
  const indexOf = (workspaceId: string, id: string) =>
    newestFirst.findIndex((memory) => memory.workspaceId === workspaceId && memory.id === id);

  const keepMemory = (memory: Memory) => {
    if (
      indexOf(memory.workspaceId, memory.id) >= 0 ||
      ownedBy(memory).some(({ text }) => text === memory.text)
    )
      return;
    newestFirst.unshift(throughJson(memory));
    newestFirst.sort((a, b) => b.at - a.at);
  };

  const memories: Memories = {
    async search(owner, query, limit) {
      const wanted = new Set(termsOf(query));
      return ownedBy(owner)
        .map((memory) => ({ memory, shared: termsOf(memory.text).filter((term) => wanted.has(term)).length }))
        .filter(({ shared }) => shared > 0)
        .sort((a, b) => b.shared - a.shared)
        .slice(0, limit)
        .map(({ memory }) => ({ ...memory }));
    },

    async list({ workspaceId, userId, after, limit }) {
      const cursor = after === undefined ? undefined : indexOf(workspaceId, after);
      if (cursor === -1) return [];
      return newestFirst
        .slice((cursor ?? -1) + 1)
        .filter((memory) => memory.workspaceId === workspaceId && memory.userId === (userId ?? memory.userId))
        .slice(0, limit)
        .map((memory) => ({ ...memory }));
    },

    async delete(workspaceId, id) {
      const index = indexOf(workspaceId, id);
      if (index >= 0) newestFirst.splice(index, 1);
      return index >= 0;
    },
  };
  return { memories, keepMemory };
}
