import { messageOf } from "#base";

/** A `fault` stops a run. A `warning` will stop one later, or only some. The message of each has its remedy. */
export type Verdict = { status: "ok" | "warning" | "fault"; message: string };
export type Finding = { name: string } & Verdict;

export const ok = (message: string): Verdict => ({ status: "ok", message });
export const warning = (message: string): Verdict => ({ status: "warning", message });
export const fault = (message: string): Verdict => ({ status: "fault", message });

/** What a check throws is its fault, so that one broken part doesn't hide the others. */
export async function examine(name: string, check: () => Verdict | Promise<Verdict>): Promise<Finding> {
  try {
    return { name, ...(await check()) };
  } catch (error) {
    return { name, ...fault(messageOf(error)) };
  }
}
