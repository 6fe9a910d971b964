import type { EventType, RunEvent } from "#contracts";

export type History = readonly RunEvent[];

export function eventsOf<Type extends EventType>(history: History, type: Type): RunEvent<Type>[] {
  return history.filter((event): event is RunEvent & RunEvent<Type> => event.type === type);
}
