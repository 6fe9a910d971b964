import MarkdownIt, { type Token } from "markdown-it";
import { type ComponentChildren, h } from "preact";
import { useMemo } from "preact/hooks";
import { legible } from "./format.ts";
import { Code, useStart } from "./text.tsx";

/** HTML stays text. So does a link's definition, which would be text that no reader sees. */
const parser = new MarkdownIt({ html: false, breaks: true }).disable("reference");
parser.validateLink = (url) => /^(https?|mailto):/i.test(url);

/** The parser's tokens become elements, and no string ever becomes markup. */
export function Markdown({ text }: { text: string }) {
  const { shown, more } = useStart(text);
  return (
    <div class="markdown" dir="auto">
      {useMemo(() => elementsOf(parser.parse(shown, {})), [shown])}
      {more}
    </div>
  );
}

/** The tokens are flat: one opens an element, and a later one closes it. */
function elementsOf(tokens: Token[]): ComponentChildren[] {
  const open: { token: Token; siblings: ComponentChildren[] }[] = [];
  let children: ComponentChildren[] = [];
  for (const token of tokens) {
    const closed = token.nesting < 0 ? open.pop() : undefined;
    if (closed) {
      closed.siblings.push(container(closed.token, children));
      children = closed.siblings;
    } else if (token.nesting > 0) {
      open.push({ token, siblings: children });
      children = [];
    } else children.push(leaf(token));
  }
  return children;
}

function container(token: Token, children: ComponentChildren[]): ComponentChildren {
  if (token.hidden) return children;
  if (token.type === "link_open") return link(token.attrGet("href"), children);
  if (token.type === "heading_open") return <p class="heading">{children}</p>;
  return h(token.tag, { start: token.attrGet("start") }, children);
}

function leaf(token: Token): ComponentChildren {
  switch (token.type) {
    case "inline":
      return elementsOf(token.children ?? []);
    case "fence":
    case "code_block":
      return <Code text={token.content.trimEnd()} />;
    case "code_inline":
      return <code>{token.content}</code>;
    case "softbreak":
    case "hardbreak":
    case "hr":
      return h(token.tag, null);
    // Loading a picture would tell its host whatever a model put into the address.
    case "image":
      return link(token.attrGet("src"), `Picture: ${token.content}`);
    default:
      // An entity can stand for a character that hides text.
      return legible(token.content);
  }
}

function link(address: unknown, children: ComponentChildren) {
  const href = String(address);
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}
