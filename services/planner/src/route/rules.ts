import {
  type Agent,
  attachmentsOf,
  type EventData,
  estimateTokens,
  type Model,
  type Route,
  textOf,
} from "#contracts";
import type { RunState } from "#state";
import { inputRoom } from "../model/choice.ts";
import { isImage, isText } from "../text/media-types.ts";
import { plansBy } from "./taken.ts";

export type RouteDecision = EventData<"route.decided">;

/** What the rules go by. */
type Traits = { text: string; tokens: number; hasImages: boolean; msLeft: number; maxCostUsd: number };

/** The route that the rules give, or undefined where none applies. */
export function routeByRules(run: RunState, agent: Agent, now: number): RouteDecision | undefined {
  if (run.input.workflow) return { route: "workflow", by: "rule", reason: "The input brings its own plan." };
  const traits = traitsOf(run, now);
  const { routes = [], routeByModel } = agent.definition;
  for (const route of routes) {
    // A route without conditions is the model's to choose, or else it takes all that is left.
    const reasons = route.when || !routeByModel ? reasonsFor(route, traits) : undefined;
    if (reasons)
      return taking(
        agent,
        route,
        "rule",
        `Route "${route.name}" applies: ${reasons.join(", and ") || "it has no conditions"}.`,
      );
  }
  return abler(agent, traits);
}

export function usualRoute(agent: Agent, by: RouteDecision["by"], reason: string): RouteDecision {
  return { route: plansBy(agent, undefined) ? "graph" : "loop", by, reason };
}

/** A route may set several things. It is named for the one that changes the most. */
export function taking(agent: Agent, route: Route, by: RouteDecision["by"], reason: string): RouteDecision {
  const { name, model, agentId, approval, tools, skill } = route;
  const kinds = {
    specialist: agentId,
    approval,
    model,
    bundle: tools ?? skill,
    graph: plansBy(agent, route),
  };
  const kind = (["specialist", "approval", "model", "bundle", "graph"] as const).find((kind) => kinds[kind]);
  return { route: kind ?? "loop", by, reason, name, model };
}

function traitsOf(run: RunState, now: number): Traits {
  const { request, deadline = Infinity, budget } = run.input;
  const text = textOf(request);
  const attachments = attachmentsOf(run.input);
  const attachedBytes = attachments.filter(isText).reduce((total, { bytes }) => total + bytes, 0);
  return {
    text,
    tokens: estimateTokens(text) + Math.ceil(attachedBytes / 3),
    hasImages: attachments.some(isImage),
    msLeft: deadline - now,
    maxCostUsd: budget.maxCostUsd ?? Infinity,
  };
}

/** Why each of the route's conditions holds, or undefined if one doesn't. */
function reasonsFor({ when = {} }: Route, traits: Traits): string[] | undefined {
  const { mentions, hasImages, tokensAbove, deadlineWithinMs, costBelowUsd } = when;
  const word = mentions?.find((word) => isMentioned(word, traits.text));
  const conditions: [given: unknown, holds: boolean, reason: string][] = [
    [mentions, word !== undefined, `the request mentions "${word}"`],
    [hasImages, hasImages === traits.hasImages, `there are ${hasImages ? "" : "no "}images`],
    [tokensAbove, traits.tokens > Number(tokensAbove), `the input has about ${traits.tokens} tokens`],
    [deadlineWithinMs, traits.msLeft <= Number(deadlineWithinMs), `the deadline is ${traits.msLeft} ms away`],
    [costBelowUsd, traits.maxCostUsd < Number(costBelowUsd), `the budget is ${traits.maxCostUsd} US dollars`],
  ];
  const given = conditions.filter(([value]) => value !== undefined);
  return given.every(([, holds]) => holds) ? given.map(([, , reason]) => reason) : undefined;
}

const segmenter = new Intl.Segmenter("und", { granularity: "word" });

/** As a whole word or phrase, in any case, also in a script that is written without spaces. */
function isMentioned(phrase: string, text: string): boolean {
  const [wanted = "", whole = ""] = [phrase, text].map((part) =>
    part.normalize("NFKC").toLowerCase().replace(/\s+/g, " "),
  );
  if (/\p{Script=Han}/u.test(wanted)) return whole.includes(wanted);
  const words = segmenter.segment(whole);
  const isBoundary = (index: number) => (words.containing(index)?.index ?? index) === index;
  for (let at = whole.indexOf(wanted); at >= 0; at = whole.indexOf(wanted, at + 1)) {
    if (isBoundary(at) && isBoundary(at + wanted.length)) return true;
  }
  return false;
}

/** Another of the agent's models, where its own can't take the input. */
function abler(agent: Agent, { hasImages, tokens }: Traits): RouteDecision | undefined {
  const sees = (model: Model) => !hasImages || model.capabilities.images;
  const canTake = (model: Model) => sees(model) && tokens <= inputRoom(model) / 2;
  if (canTake(agent.model)) return undefined;
  const { routes = [], fallbackModel } = agent.definition;
  const name = [...routes.map((route) => route.model), fallbackModel].find((name) => {
    const model = name === undefined ? undefined : agent.models[name];
    return model && canTake(model);
  });
  const lack = sees(agent.model) ? `has no room for about ${tokens} tokens` : "takes no images";
  return name
    ? { route: "model", by: "rule", model: name, reason: `The agent's usual model ${lack}.` }
    : undefined;
}
