const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

let asked: Promise<void> | undefined;

/** Resolves when the process is first asked to end. A second Ctrl-C ends it at once. */
export function askedToEnd(): Promise<void> {
  let wasAsked = false;
  asked ??= new Promise((resolve) => {
    for (const signal of SIGNALS) {
      process.on(signal, () => {
        if (wasAsked && signal === "SIGINT") process.exit(130);
        wasAsked = true;
        resolve();
      });
    }
  });
  return asked;
}
