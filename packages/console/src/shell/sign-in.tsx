import { useRef } from "preact/hooks";
import { useCell } from "../ui/cell.ts";
import { Field, Form } from "../ui/form.tsx";
import { useTitle } from "../ui/title.ts";
import { keepKey, refusal } from "./key.ts";
import mark from "./mark.svg";
import { openSession } from "./session.ts";

export function SignIn() {
  useTitle("Sign in");
  // No draft: that would store a key which the gateway has not taken.
  const field = useRef<HTMLInputElement>(null);
  async function signIn() {
    const key = field.current?.value.trim() ?? "";
    await openSession(key);
    keepKey(key);
  }
  return (
    <main class="sign-in">
      <h1>
        <img src={mark} alt="" /> Surety
      </h1>
      <Form refusal={useCell(refusal)} onSubmit={signIn} actions={<button class="primary">Sign in</button>}>
        <Field label="API key" name="key" hint="Or open the link that “surety dev” prints.">
          <input ref={field} name="key" type="password" autocomplete="off" required autofocus />
        </Field>
      </Form>
    </main>
  );
}
