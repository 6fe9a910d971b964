export const POST_TIMEOUT_MS = 10_000;

/** Resolves to the receiver's status code. */
export type Post = (url: URL, headers: Record<string, string>, body: Buffer) => Promise<number>;

/** A redirect could lead off the allowed hosts, so it is an answer like any other. No answer's body is read. */
export const postOverHttp: Post = async (url, headers, body) => {
  const response = await fetch(url, {
    method: "POST",
    // Web frameworks read this type by default, and not CloudEvents' own.
    headers: { ...headers, "content-type": "application/json", "user-agent": "surety" },
    body: new Uint8Array(body),
    redirect: "manual",
    signal: AbortSignal.timeout(POST_TIMEOUT_MS),
  });
  await response.body?.cancel().catch(() => undefined);
  return response.status;
};
