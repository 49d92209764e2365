import { expect, test } from "vitest";
import type { RoundUsage } from "../host/protocol";
import { spending } from "./usage";

const turn = (costUsd?: number): RoundUsage => ({
  round: 1,
  by: { type: "author" },
  durationMs: 1500,
  usage: { costUsd, tokens: { input: 100, cacheRead: 20, cacheWrite: 0, output: 5 } },
});

test("an unknown cost never counts as zero", () => {
  expect(spending([turn(0.25), turn(0.5)])).toEqual(["250", "$0.75", "3.0 s"]);
  expect(spending([turn(0.25), turn()])[1]).toBe("at least $0.25");
  expect(spending([turn()])[1]).toBe("unknown");
});
