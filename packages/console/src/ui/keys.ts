import { useLayoutEffect } from "preact/hooks";

const TAKES_KEYS = "input:not([type=range], [type=checkbox]), textarea, select, form button[type=button]";

const takesKeys = ({ target }: Event) => target instanceof Element && target.matches(TAKES_KEYS);

/** Stays true when the field vanishes, since the letters that follow were still meant for it. */
let isTyping = false;
addEventListener("focusin", (event) => (isTyping = takesKeys(event)));
addEventListener("pointerdown", (event) => (isTyping = takesKeys(event)));
addEventListener("keydown", ({ key }) => (isTyping &&= key !== "Escape"));

/** For a field that takes the place of the one that was typed in: it gets the letters that follow. */
export function takeOverTyping(field: HTMLElement | null): void {
  if (isTyping && document.activeElement === document.body) field?.focus();
}

/** Single-key shortcuts. They rest while the user types or a dialog is open. */
export function useKeys(actions: Record<string, () => void>): void {
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent) {
      const action = actions[event.key];
      const isChord = event.ctrlKey || event.metaKey || event.altKey;
      if (!action || isTyping || takesKeys(event) || isChord || document.querySelector("dialog[open]"))
        return;
      event.preventDefault();
      action();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
}
