import type { ComponentChildren } from "preact";
import type { Load } from "./load.ts";

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="state">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Loading() {
  return (
    <div class="loading" role="status" aria-label="Loading">
      <i />
      <i />
      <i />
    </div>
  );
}

export function Failure({ message, retry }: { message: string; retry: () => void }) {
  return (
    <div class="state" role="alert">
      <h2>This didn't load</h2>
      <p>{message}</p>
      <button onClick={retry}>Try again</button>
    </div>
  );
}

export function Loaded<Value>({
  from: { value, error, retry },
  children,
}: {
  from: Load<Value>;
  children: (value: Value) => ComponentChildren;
}) {
  if (value === undefined) return error ? <Failure message={error.message} retry={retry} /> : <Loading />;
  return (
    <>
      {error && (
        <p class="notice bad floating" role="alert">
          This may be out of date. {error.message}
        </p>
      )}
      {children(value)}
    </>
  );
}
