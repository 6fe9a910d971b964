/** Fires when the caller's signal does, or when `ms` pass without a `renew`. */
export class Deadline {
  readonly #controller = new AbortController();
  readonly #outer: AbortSignal | undefined;
  readonly #ms: number;
  readonly #abort = () => this.#controller.abort(new Error("it went silent"));
  #timer: ReturnType<typeof setTimeout> | undefined;
  readonly signal: AbortSignal = this.#controller.signal;

  constructor(ms: number, outer?: AbortSignal) {
    outer?.throwIfAborted();
    outer?.addEventListener("abort", this.#abort);
    this.#outer = outer;
    this.#ms = ms;
    this.renew();
  }

  renew() {
    this.hold();
    this.#timer = setTimeout(this.#abort, this.#ms);
  }

  hold() {
    clearTimeout(this.#timer);
  }

  end() {
    this.hold();
    this.#outer?.removeEventListener("abort", this.#abort);
  }
}
