const TRACEPARENT = /^(?!ff)([\da-f]{2})-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-([\da-f]{2})(-.*)?$/;

/** A caller's W3C trace context in the form of version 00. An invalid one is ignored, as the standard requires. */
export function validTraceparent(text: unknown): string | undefined {
  const [, version, traceId, spanId, flags, more] =
    (typeof text === "string" && TRACEPARENT.exec(text.trim())) || [];
  return version && !(version === "00" && more) ? `00-${traceId}-${spanId}-${flags}` : undefined;
}
