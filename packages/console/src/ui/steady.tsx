import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const CONTROLS = "article, a, button, summary, input, textarea";
const OPEN_CARDS = "article.open form";
const NEAR_END_PX = 40;

type Props = { class: string; follows?: boolean; children: ComponentChildren };

/**
 * A scrolling pane in which what a person is about to press stays where it is, whatever grows above it. With
 * `follows` it keeps its end in view, while there is no such thing.
 */
export function Steady({ class: name, follows = false, children }: Props) {
  const [pane, content] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  useLayoutEffect(() => {
    if (pane.current && content.current) return keepSteady(pane.current, content.current, follows);
    return undefined;
  }, []);
  return (
    <div ref={pane} class={`steady ${name}`}>
      <div ref={content}>{children}</div>
    </div>
  );
}

/** A browser's own scroll anchoring holds the top of the view, and nothing in a pane that isn't scrolled. */
function keepSteady(pane: HTMLElement, content: HTMLElement, follows: boolean): () => void {
  const placeOf = (element: Element) =>
    element.getBoundingClientRect().top - content.getBoundingClientRect().top;
  let pointed: EventTarget | null = null;
  let held: { element: Element; place: number }[] = [];
  let isAtEnd = follows;

  function isInView(element: Element): boolean {
    const place = placeOf(element) - pane.scrollTop;
    return place >= 0 && place < pane.clientHeight;
  }

  /** In order of precedence. A finger has no place before it lands, so an open card in view counts too. */
  function hold(): void {
    const controls = [pointed, document.activeElement].filter(
      (target): target is Element =>
        target instanceof Element && content.contains(target) && target.closest(CONTROLS) !== null,
    );
    held = [...controls, ...content.querySelectorAll(OPEN_CARDS)]
      .filter((element) => element === pointed || isInView(element))
      .map((element) => ({ element, place: placeOf(element) }));
  }

  const observer = new ResizeObserver(() => {
    const anchor = held.find(({ element }) => element.isConnected);
    if (anchor) {
      const top = pane.scrollTop + placeOf(anchor.element) - anchor.place;
      const lacking = top + pane.clientHeight - content.offsetHeight;
      // The margin is room to scroll into, where the content is too short to have any.
      content.style.marginBottom = `${top > 0 ? Math.max(0, lacking) : 0}px`;
      pane.scrollTop = top;
      isAtEnd &&= lacking > -NEAR_END_PX;
    } else if (isAtEnd) pane.scrollTop = content.offsetHeight - pane.clientHeight;
    hold();
  });
  observer.observe(content);

  function point(target: EventTarget | null): void {
    pointed = target;
    hold();
  }
  pane.addEventListener("pointerover", ({ target }) => point(target));
  pane.addEventListener("pointerleave", () => point(null));
  pane.addEventListener("focusin", hold);
  pane.addEventListener("scroll", () => {
    isAtEnd = follows && pane.scrollTop + pane.clientHeight > content.offsetHeight - NEAR_END_PX;
    hold();
  });
  return () => observer.disconnect();
}
