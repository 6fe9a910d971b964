import { Cell } from "../ui/cell.ts";

const WORKSPACE = "surety.workspace";

/** The operator's choice. Each tab has its own. */
export const workspace = new Cell(sessionStorage.getItem(WORKSPACE) ?? undefined);

export function chooseWorkspace(id: string | undefined): void {
  if (id) sessionStorage.setItem(WORKSPACE, id);
  else sessionStorage.removeItem(WORKSPACE);
  workspace.value = id;
}
