import { Cell } from "../ui/cell.ts";

/** The page is named in the fragment, as in `#/runs/ID?at=12`, so the gateway serves one file for all. */
export type Route = { section: string; id: string | undefined; query: Record<string, string | undefined> };

type Query = Record<string, string | number | undefined>;

function currentRoute(): Route {
  const [path = "", search] = location.hash.split("?");
  const [, section, id] = path.split("/");
  return {
    section: section || "runs",
    id: id || undefined,
    query: Object.fromEntries(new URLSearchParams(search)),
  };
}

export const route = new Cell(currentRoute());
addEventListener("hashchange", () => (route.value = currentRoute()));

export function hrefOf(path: string, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return `#/${path}${given.length > 0 ? `?${new URLSearchParams(given).toString()}` : ""}`;
}

export function go(path: string, query?: Query): void {
  writeAddress?.();
  location.hash = hrefOf(path, query);
}

let addressTimer: ReturnType<typeof setTimeout> | undefined;
let writeAddress: (() => void) | undefined;
// A click may follow a link, and Back must then return to the page as it was left.
addEventListener("click", () => writeAddress?.(), { capture: true });

/** Changes the page's query without a step in the browser's history. */
export function setQuery(change: Query): void {
  const { section, id, query } = route.value;
  const text = Object.entries(change).map(([name, value]) => [name, value ? String(value) : undefined]);
  const next: Route = { section, id, query: { ...query, ...Object.fromEntries(text) } };
  route.value = next;

  // Browsers cap how often the address may change, and a slider moves faster than that.
  clearTimeout(addressTimer);
  const { hash } = location;
  writeAddress = () => {
    clearTimeout(addressTimer);
    writeAddress = undefined;
    if (route.value !== next || location.hash !== hash) return;
    history.replaceState(null, "", hrefOf(id ? `${section}/${id}` : section, next.query));
  };
  addressTimer = setTimeout(writeAddress, 150);
}
