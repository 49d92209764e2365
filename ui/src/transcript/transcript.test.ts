import { describe, expect, it } from "vitest";
import { joinDeltas } from "../host/deltas";
import type { StreamEvent, ThreadPage, ThreadSummary } from "../host/protocol";
import { done, numbered, runStart, text, turnStart } from "./fixtures";
import { Transcript } from "./transcript.svelte";

const page = (events: StreamEvent[], earlier?: number): ThreadPage => ({
  thread: {} as ThreadSummary,
  events,
  earlier,
  undoneTurns: [],
});

/** A transcript whose requests wait until the test answers them. */
function opened() {
  const asked: ((page: ThreadPage) => void)[] = [];
  const transcript = new Transcript(() => new Promise((resolve) => asked.push(resolve)));
  transcript.reload();
  async function answer(page: ThreadPage) {
    asked.shift()?.(page);
    await new Promise((resolve) => setTimeout(resolve));
  }
  const hear = (events: StreamEvent[]) => events.forEach((event) => void transcript.receive(event));
  return { transcript, asked, answer, hear };
}

const answerOf = (transcript: Transcript) => transcript.lastRun?.turns[0]?.answer;
const promptsOf = (transcript: Transcript) => transcript.runs.map((run) => run.prompt);

const stream = numbered([runStart(), turnStart(), text("a"), text("b"), text("c"), text("d")]);
const threeRuns = numbered(["one", "two", "three"].flatMap((id) => [runStart(id), done()]));

describe("a transcript", () => {
  it("shows each event once, wherever the page and the live events meet", async () => {
    for (let stored = 0; stored <= stream.length; stored++) {
      for (let firstHeard = 0; firstHeard <= stored; firstHeard++) {
        const { transcript, asked, answer, hear } = opened();
        hear(stream.slice(firstHeard, 4));
        await answer(page(stream.slice(0, stored)));
        hear(stream.slice(Math.max(firstHeard, 4)));
        expect([answerOf(transcript), asked.length]).toEqual(["abcd", 0]);
      }
    }
  });

  it("shows each piece of a joined delta once, wherever the page ends", async () => {
    for (let stored = 2; stored <= stream.length; stored++) {
      const { transcript, asked, answer, hear } = opened();
      const updates = joinDeltas([{ type: "event", event: { ...(stream[2] as StreamEvent) } }, "b", "c", "d"]);
      hear(updates.flatMap((update) => (update.type === "event" ? update.event : [])));
      await answer(page(stream.slice(0, stored)));
      hear(numbered([text("e")], 7));
      expect([updates.length, answerOf(transcript), asked.length]).toEqual([1, "abcde", 0]);
    }
  });

  it("drops live deltas that the page holds joined", async () => {
    const { transcript, answer, hear } = opened();
    hear(stream);
    await answer(page([...stream.slice(0, 2), ...numbered([text("abc")], 5)]));
    expect(answerOf(transcript)).toBe("abcd");
  });

  it("loads the page again on a gap, and shows nothing out of order meanwhile", async () => {
    const { transcript, asked, answer, hear } = opened();
    await answer(page(stream.slice(0, 3)));
    hear(stream.slice(4));
    expect([answerOf(transcript), asked.length]).toEqual(["a", 1]);
    await answer(page(stream.slice(0, 5)));
    expect([answerOf(transcript), asked.length]).toEqual(["abcd", 0]);
  });

  it("keeps earlier pages through a reload, and drops what was rewound", async () => {
    const { transcript, answer } = opened();
    await answer(page(threeRuns.slice(2), 3));
    transcript.loadEarlier(() => {});
    await answer(page(threeRuns.slice(0, 2)));
    expect(promptsOf(transcript)).toEqual(["one", "two", "three"]);

    transcript.reload();
    await answer(page(threeRuns.slice(2, 4), 3));
    expect([promptsOf(transcript), transcript.earlier]).toEqual([["one", "two"], undefined]);
  });

  it("reports a page that cannot be read, and recovers", async () => {
    const failure = { code: "storage", message: "The disk failed.", hint: "Try again." };
    const replies = [() => Promise.reject(failure), () => Promise.resolve(page(stream))];
    const transcript = new Transcript(() => replies.shift()?.() as Promise<ThreadPage>);
    await transcript.reload();
    expect(transcript.failure).toEqual(failure);
    await transcript.reload();
    expect([transcript.failure, answerOf(transcript)]).toEqual([undefined, "abcd"]);
  });
});
