import { rmSync, writeFileSync } from "node:fs";
import { afterEach, describe, expect, it } from "vitest";
import { shows } from "../support/console.ts";
import {
  dev,
  eventsOf,
  eventually,
  holdRequest,
  latePath,
  loseReplies,
  open,
  press,
  region,
  runIdOf,
  submit,
  useConsole,
} from "./console.fixture.ts";

useConsole();

afterEach(async () => {
  for (const { runId } of await dev.client.approvals()) await dev.client.cancel(runId);
});

async function waiting(request, more) {
  const runId = await submit({ request, ...more });
  await eventually(() => dev.client.approvals(runId)).toHaveLength(1);
  return (await dev.client.approvals(runId))[0];
}

async function openInbox() {
  const page = await open();
  await page.getByRole("link", { name: "Inbox" }).click();
  return page;
}

const cardOf = (page, text) => page.getByRole("article").filter({ hasText: text });
const decisionsOf = async ({ runId }) =>
  (await eventsOf(runId, "approval.decided")).map(({ data }) => data.decision);

describe("deciding", () => {
  it("keeps a button under the pointer while another person decides and more arrive", async () => {
    const [first, second, third] = [
      await waiting("Pay Ann."),
      await waiting("Pay Bo."),
      await waiting("Pay Cy."),
    ];
    const page = await openInbox();
    const button = cardOf(page, "Pay Bo.").getByRole("button", { name: "Approve" });
    await button.hover();
    const place = await button.boundingBox();

    await dev.client.decide(first.id, {
      decision: "deny",
      decidedBy: "Dee",
      reason: "It was paid. ".repeat(40),
    });
    await waiting("Pay Eve.");
    await shows(cardOf(page, "Pay Ann."), "Denied by Dee");
    await cardOf(page, "Pay Eve.").waitFor();
    expect(Math.abs((await button.boundingBox()).y - place.y)).toBeLessThan(1);
    await page.mouse.down();
    await page.mouse.up();

    await shows(cardOf(page, "Pay Bo."), "Approved by");
    expect([await decisionsOf(second), await decisionsOf(third)]).toEqual([["approve"], []]);
  });

  it("shows the decision that stands when another tab was first", async () => {
    const approval = await waiting("Pay Fay.");
    const page = await open(approval.runId);
    const release = await holdRequest(page, "**/v1/approvals/*");
    await press(page, "Deny");
    const other = await page.context().newPage();
    await other.goto(`${dev.url}/console/#/runs/${approval.runId}`);
    await press(other, "Approve");
    await region(other, "Result").waitFor();
    release();

    await shows(page.getByRole("alert"), "Your “Deny” was not recorded. Approved by");
    expect(await decisionsOf(approval)).toEqual(["approve"]);
  });

  it("takes a decision whose reply was lost for a success", async () => {
    const approval = await waiting("Pay Gus.");
    const page = await openInbox();
    await loseReplies(page, "**/v1/approvals/*");
    const repeated = page.waitForResponse((response) => response.request().method() === "POST");
    await press(cardOf(page, "Pay Gus."), "Approve");

    expect((await repeated).status()).toBe(200);
    await shows(cardOf(page, "Pay Gus."), "Approved by");
    expect([await page.getByRole("alert").count(), await decisionsOf(approval)]).toEqual([0, ["approve"]]);
  });

  it("pages through all, oldest first, and keeps the card that is typed in", async () => {
    for (let n = 1; n <= 51; n++) await submit({ request: `Pay #${n}.`, agentId: "helper" });
    await eventually(() => dev.client.approvals()).toHaveLength(51);
    const page = await openInbox();
    await cardOf(page, "Pay #1.").getByLabel("Reason").fill("Looking");
    expect(await cardOf(page, "Pay #51.").count()).toBe(0);

    await press(page, "Show more");
    await shows(page.getByRole("article").last(), "Pay #51.");
    expect(await cardOf(page, "Pay #1.").getByLabel("Reason").inputValue()).toBe("Looking");
  });

  it("names the user, and shows the output to confirm", async () => {
    const contract = { acceptance: [{ id: "kind", check: { kind: "human", question: "Is it polite?" } }] };
    await waiting("Greet Hal.", { userId: "hal", contract });
    const card = cardOf(await openInbox(), "Is it polite?");
    await shows(card, "For hal");
    await shows(card.locator("blockquote"), "Hello.");
  });

  it("shows a resolution, and brings a contradiction back to the inbox", async () => {
    const runId = await submit({ request: "Invoice." });
    await dev.client.wait(runId);
    const page = await open(runId);
    await press(page, "It did not happen");
    await shows(region(page, "Result"), "did not take effect, says");
    expect(await region(page, "Result").innerText()).not.toContain("not known");

    writeFileSync(latePath, "");
    await page.getByRole("article", { name: "Contradiction" }).waitFor();
    await page.locator(".call summary").click();
    await shows(page.locator(".call"), "It happened, says late result");
    await page.getByRole("link", { name: "Inbox" }).click();
    const card = page.getByRole("article", { name: "Contradiction" });
    await shows(card, "Don't send it again.");
    await press(card, "It happened");
    await shows(card, "It happened, says");
    expect((await dev.client.list({ needs: "resolution" })).runs).toEqual([]);
  });

  it("lets no outdated card overrule a contradiction that it has not shown", async () => {
    rmSync(latePath, { force: true });
    const runId = await submit({ request: "Invoice Pat." });
    const [{ callId }] = (await dev.client.wait(runId)).unresolved;
    const page = await openInbox();
    await page.getByLabel("Note").fill("Not in the outbox");
    // The inbox's next look gets no reply, so its card stays as it is.
    await new Promise((stalled) => page.route("**/v1/runs?*limit=50*", () => stalled()));
    await dev.client.resolve(runId, callId, { outcome: "not_done" });
    writeFileSync(latePath, "");
    await eventually(() => eventsOf(runId, "effect.resolved")).toHaveLength(2);
    await press(page, "It did not happen");
    await page.locator("form[aria-busy=false]").waitFor();

    expect(await eventsOf(runId, "effect.resolved")).toHaveLength(2);
    expect(await page.getByLabel("Note").inputValue()).toBe("Not in the outbox");
    await dev.client.resolve(runId, callId, { outcome: "done" });
  });
});

describe("typing", () => {
  it("keeps a draft across an event, Back, a reload and the run's end, and takes no letter for a shortcut", async () => {
    const { runId, id } = await waiting("Pay Ida.");
    const page = await open(runId);
    await page.getByLabel("Message").fill("One moment");
    await page.getByLabel("Reason").fill("Checked");
    await press(page, "events");
    await page.getByRole("option", { name: "run.accepted" }).click();
    await press(page, "transcript");
    await page.getByRole("link", { name: "Runs", exact: true }).click();
    await page.goBack();
    await page.reload();
    await page.getByLabel("Reason").focus();
    await dev.client.decide(id, { decision: "approve" });
    await region(page, "Result").waitFor();
    await page.keyboard.press("End");
    await page.keyboard.type(" in a rush");

    expect(runIdOf(page)).toBe(runId);
    expect(await page.getByLabel("Message").inputValue()).toBe("One moment");
    expect(await page.getByLabel("Reason").inputValue()).toBe("Checked in a rush");
  });

  it("goes back to the view that was chosen just before a link was followed", async () => {
    const page = await open((await waiting("Pay Ivo.")).runId);
    const controls = [
      page.getByRole("button", { name: "events", exact: true }),
      page.getByRole("link", { name: "Runs", exact: true }),
    ];
    const handles = await Promise.all(controls.map((control) => control.elementHandle()));
    await page.evaluate((elements) => elements.map((element) => element.click()), handles);
    await page.goBack();
    await eventually(() => page.getByRole("listbox", { name: "Events" }).count()).toBe(1);
  });

  it("sends once on a second Enter, and keeps what is typed meanwhile", async () => {
    const runId = await submit({ request: "Muse." });
    const page = await open(runId);
    const release = await holdRequest(page, "**/messages");
    await page.getByLabel("Message").fill("First");
    await page.keyboard.press("Enter");
    await page.getByLabel("Message").fill("Second");
    await page.keyboard.press("Enter");
    release();
    await shows(page.locator(".speech.user").last(), "First");
    await page.locator("form[aria-busy=false]").waitFor();
    expect(await page.getByLabel("Message").inputValue()).toBe("Second");

    await loseReplies(page, "**/messages");
    await page.keyboard.press("Enter");
    await eventually(() => page.getByLabel("Message").inputValue()).toBe("");
    expect(await eventsOf(runId, "message.received")).toHaveLength(2);
    await dev.client.cancel(runId);
  });

  it("leaves only the unsent words in the reply box, and takes them and the focus to the next turn", async () => {
    const runId = await submit({ request: "Greet Oz.", conversationId: "oz" });
    const page = await open(runId);
    await region(page, "Result").waitFor();
    const release = await holdRequest(page, "**/v1/runs");
    const box = page.getByLabel("Message");
    await box.fill("Greet him again.");
    await page.keyboard.press("Enter");
    await page.keyboard.type("Greet Pia.");
    release();
    await page.getByRole("link", { name: "Next turn" }).click();
    await shows(page.getByRole("heading", { level: 1 }), "Greet him again.");
    await region(page, "Result").waitFor();
    expect(await box.inputValue()).toBe("Greet Pia.");

    await box.press("Enter");
    await shows(page.getByRole("heading", { level: 1 }), "Greet Pia.");
    await page.keyboard.type("And");
    expect(await box.inputValue()).toBe("And");
  });

  it("starts no run by Enter in a check, and tells each mistake at its field", async () => {
    const page = await open();
    await page.getByRole("link", { name: "New run" }).click();
    const faultAt = async (label, text) => {
      await press(page, "Start run");
      await shows(page.getByRole("alert"), text);
      await eventually(() => page.getByLabel(label, { exact: true }).getAttribute("aria-invalid")).toBe(
        "true",
      );
    };
    await faultAt("Request", "Give some text.");
    await page.getByLabel("Request").fill("Greet Jo.");

    await press(page, "Add a check");
    await page.keyboard.type("../rain");
    await page.keyboard.press("Enter");
    await page.getByLabel("Kind of check 2").selectOption("file");
    await faultAt("Check 2", "Give a path inside the folder");
    await press(page, "Remove check 2");

    const limits = page.getByText("Limits, conversation and repository");
    await limits.click();
    await page.getByLabel("Most model calls").fill("1.5");
    await limits.click();
    await faultAt("Most model calls", "Give a whole number.");
    await page.getByLabel("Most model calls").fill("");
    await page.getByLabel("Most cost").fill("2");
    await faultAt("Most cost, in US dollars", "has no prices");
    expect((await dev.client.list({ q: "Jo" })).runs).toEqual([]);
  });

  it("keeps what is typed during a slow upload, and the file across a reload", async () => {
    const page = await open();
    await page.getByRole("link", { name: "New run" }).click();
    const release = await holdRequest(page, "**/v1/artifacts*");
    await page
      .locator("input[type=file]")
      .setInputFiles({ name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("a") });
    await page.getByLabel("Request").fill("Greet Kim.");
    await press(page, "Start run");
    await shows(page.getByRole("alert"), "Wait until the upload has ended.");
    release();
    await page.getByRole("button", { name: "Remove a.txt" }).waitFor();
    await page.reload();
    await press(page, "Start run");

    await region(page, "Result").waitFor();
    const [{ data }] = await eventsOf(runIdOf(page), "run.accepted");
    expect(data).toMatchObject({ request: [{ text: "Greet Kim." }], attachments: [{ name: "a.txt" }] });
  });
});

describe("after a lost reply", () => {
  it("says that a run went through before it was edited", async () => {
    const page = await open();
    await page.getByRole("link", { name: "New run" }).click();
    const isLost = await loseReplies(page, "**/v1/runs", Infinity);
    await page.getByLabel("Request").fill("Greet Lu.");
    await press(page, "Start run");
    await isLost();
    await page.reload();
    await page.unrouteAll({ behavior: "ignoreErrors" });
    await page.getByLabel("Request").fill("Greet Lu warmly.");
    await press(page, "Start run");
    await shows(page.getByRole("alert"), "This went through before you changed it");
    expect((await dev.client.list({ q: "Lu" })).runs).toHaveLength(1);

    await press(page, "Start run");
    await shows(page.getByRole("heading", { level: 1 }), "Greet Lu warmly.");
  });

  it("sends a run's next wait a signal of its own", async () => {
    const runId = await submit({ request: "Collect." });
    const page = await open(runId);
    await loseReplies(page, "**/signals", Infinity);
    await press(page, "Send the signal");
    await eventually(() => eventsOf(runId, "wait.started")).toHaveLength(2);
    await page.reload();
    await page.unrouteAll({ behavior: "ignoreErrors" });
    await press(page, "Send the signal");
    await page.locator("form[aria-busy=true]").waitFor({ state: "detached" });
    expect(await eventsOf(runId, "signal.received")).toHaveLength(2);
  });

  it("doesn't call it safe to wake a run again", async () => {
    const page = await open(await submit({ request: "Nap." }));
    await page.route("**/wake", (route) => route.abort());
    await press(page, "Wake now");
    await press(page.getByRole("dialog"), "Wake now");
    expect(await page.getByRole("alert").innerText()).toContain("Look whether it went through");
  });

  it("makes one fork", async () => {
    const runId = await submit({ request: "Greet Mo." });
    await dev.client.wait(runId);
    const page = await open(runId);
    await loseReplies(page, "**/fork");
    await press(page, "events");
    await press(page, "Fork from here");
    await press(page.getByRole("dialog"), "Fork");
    await shows(page.locator("main > header"), "Forked at event");
    expect((await dev.client.list({ q: "Mo" })).runs).toHaveLength(2);
  });
});

describe("keys", () => {
  const signedIn = (page) => page.getByRole("button", { name: "Sign out" }).waitFor();

  it("stays signed out in a tab that was on another page", async () => {
    const page = await open();
    await signedIn(page);
    const other = await page.context().newPage();
    await other.goto(dev.url);
    await signedIn(other);
    await other.goto("about:blank");
    await press(page, "Sign out");
    await other.goBack();

    await Promise.all([page, other].map((tab) => tab.getByLabel("API key").waitFor()));
    expect(await other.evaluate("sessionStorage.length")).toBe(0);
  });

  it("lets no stale key replace a good one", async () => {
    const page = await open();
    await signedIn(page);
    const other = await page.context().newPage();
    await other.goto(`${dev.url}/console/#key=stale`);
    await signedIn(other);
    await page.reload();
    await signedIn(page);
    expect(await page.evaluate("sessionStorage['surety.key']")).toBe(dev.apiKey);
  });

  it("offers a read-only key nothing to send", async () => {
    const { key } = await dev.client.keys.create({ name: "reader", scopes: ["read"] });
    const page = await open((await waiting("Pay Ned.")).runId, key);
    await shows(page.getByRole("article"), "needs a key with the scope “approve”");
    expect(await page.getByRole("textbox").count()).toBe(0);
    await page.keyboard.press("r");
    await page.getByRole("table").waitFor();
    expect(await page.getByRole("link", { name: "New run" }).count()).toBe(0);
  });
});
