import { Field, Form } from "../ui/form.tsx";
import { useTitle } from "../ui/title.ts";
import { keepKey } from "./key.ts";
import mark from "./mark.svg";
import { openSession } from "./session.ts";

export function SignIn({ refusal }: { refusal?: string }) {
  useTitle("Sign in");
  return (
    <main class="sign-in">
      <h1>
        <img src={mark} alt="" /> Surety
      </h1>
      <Form
        refusal={refusal}
        onSubmit={async ({ text }) => {
          await openSession(text("key") ?? "");
          keepKey(text("key") ?? null);
        }}
        actions={<button class="primary">Sign in</button>}
      >
        <Field label="API key" hint="Or open the link that “surety dev” prints.">
          <input name="key" type="password" autocomplete="off" required autofocus />
        </Field>
      </Form>
    </main>
  );
}
