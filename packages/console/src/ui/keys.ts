import { useLayoutEffect } from "preact/hooks";

const TAKES_KEYS = "input:not([type=range], [type=checkbox]), textarea, select";

/** Single-key shortcuts. They rest while the user types or a dialog is open. */
export function useKeys(actions: Record<string, () => void>): void {
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent) {
      const action = actions[event.key];
      const isTyping = event.target instanceof Element && event.target.matches(TAKES_KEYS);
      const isChord = event.ctrlKey || event.metaKey || event.altKey;
      if (!action || isTyping || isChord || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      action();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
}
