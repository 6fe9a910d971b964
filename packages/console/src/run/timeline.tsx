import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Moment } from "../history.ts";
import { type Route, setQuery } from "../shell/route.ts";
import { count, duration, legible } from "../ui/format.ts";
import { useKeys } from "../ui/keys.ts";
import { Switch } from "../ui/parts.tsx";
import { describe } from "./describe.ts";
import { revealInspector } from "./inspector/inspector.tsx";
import { KINDS, type Kind, useRows } from "./rows.ts";

/** Rows have one height, so only those in view need to exist. */
const ROW_PX = 26;
const SPARE_ROWS = 4;

type Props = Moment & {
  query: Route["query"];
  selected: number | undefined;
  onSelect: (seq: number) => void;
};

export function Timeline({ history, run, query, selected, onSelect }: Props) {
  const kind = KINDS.find((name) => name === query.kind) ?? "all";
  const setKind = (chosen: Kind) => setQuery({ kind: chosen === "all" ? undefined : chosen });
  const search = query.find ?? "";
  const [top, setTop] = useState(0);
  const [height, setHeight] = useState(innerHeight);
  const list = useRef<HTMLDivElement>(null);
  const input = useRef<HTMLInputElement>(null);
  const follows = useRef(true);
  const rows = useRows(history, kind, search.trim().toLowerCase());
  const current = rows.findLastIndex(({ seq }) => seq <= run.seq);

  function moveTo(index: number) {
    const row = rows[Math.max(0, Math.min(index, rows.length - 1))];
    if (row) onSelect(row.seq);
  }
  const back = () => moveTo(rows[current]?.seq === selected ? current - 1 : current);
  const forward = () => moveTo(current + 1);
  useKeys({ j: forward, k: back, "/": () => input.current?.focus() });
  const listKeys: Record<string, () => void> = {
    ArrowDown: forward,
    ArrowUp: back,
    PageDown: () => moveTo(current + 20),
    PageUp: () => moveTo(current - 20),
    Home: () => moveTo(0),
    End: () => moveTo(rows.length),
  };

  useLayoutEffect(() => void (follows.current = true), [selected, rows]);
  useLayoutEffect(() => {
    const view = list.current;
    // Someone who has scrolled up to read is not pulled back by each new event.
    if (!view || !follows.current) return;
    const rowTop = current * ROW_PX;
    const lowest = rowTop + 3 * ROW_PX - view.clientHeight;
    view.scrollTop = Math.max(lowest, Math.min(view.scrollTop, rowTop - 2 * ROW_PX));
    setTop(view.scrollTop);
  }, [current, selected, rows]);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setHeight(entry?.contentRect.height ?? 0));
    if (list.current) observer.observe(list.current);
    return () => observer.disconnect();
  }, []);

  const first = Math.max(0, Math.floor(top / ROW_PX) - SPARE_ROWS);
  const inView = rows.slice(first, first + Math.ceil(height / ROW_PX) + 2 * SPARE_ROWS);
  const startedAt = history.eventAt(1).at;

  return (
    <section class="timeline" aria-label="Timeline">
      <header>
        <Switch label="Kind of event" choices={KINDS} chosen={kind} onChoose={setKind} />
        <input
          ref={input}
          class="grow"
          type="search"
          aria-label="Filter events"
          placeholder="Filter"
          value={search}
          onInput={(event) => setQuery({ find: event.currentTarget.value })}
          onKeyDown={({ key }) => key === "Enter" && list.current?.focus()}
        />
      </header>
      {rows.length === 0 && <p class="state">No event matches.</p>}
      <div
        ref={list}
        hidden={rows.length === 0}
        class="events"
        role="listbox"
        aria-label="Events"
        aria-activedescendant={inView.some(({ seq }) => seq === selected) ? `event-${selected}` : undefined}
        tabIndex={0}
        onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
          if (scrollTop !== top) follows.current = scrollTop + clientHeight > scrollHeight - ROW_PX;
          setTop(scrollTop);
        }}
        onKeyDown={(event) => {
          if (listKeys[event.key]) event.preventDefault();
          listKeys[event.key]?.();
        }}
      >
        <div style={{ height: `${rows.length * ROW_PX}px`, paddingTop: `${first * ROW_PX}px` }}>
          {inView.map((event, index) => {
            const { text, tone } = describe(event, history);
            return (
              // Keyed by place, so that a jump reuses the rows in view.
              <div
                key={index}
                id={`event-${event.seq}`}
                class={`event ${tone} ${event.seq > run.seq ? "later" : ""}`}
                style={{ height: `${ROW_PX}px` }}
                role="option"
                aria-selected={event.seq === selected}
                aria-posinset={first + index + 1}
                aria-setsize={rows.length}
                title={`${duration(event.at - startedAt)} after the start`}
                onClick={() => {
                  onSelect(event.seq);
                  revealInspector();
                }}
              >
                <span class="seq">{count(event.seq)}</span>
                <i class="dot" />
                <span class="type">{event.type}</span>
                <span class="line">{legible(text)}</span>
              </div>
            );
          })}
        </div>
      </div>
    </section>
  );
}
