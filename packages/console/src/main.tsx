import "./shell/no-eval.ts";
import { render } from "preact";
import { App } from "./app.tsx";
import { watchForKeys } from "./shell/key.ts";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/content.css";
import "./styles/pages.css";
import "./styles/run.css";
import "./styles/panes.css";
import "./styles/transcript.css";

watchForKeys();
const root = document.getElementById("console");
if (root) render(<App />, root);
