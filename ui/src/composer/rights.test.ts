import { fireEvent, render } from "@testing-library/svelte";
import { beforeEach, expect, it, vi } from "vitest";
import ApprovalCard from "../conversation/ApprovalCard.svelte";
import { takeStep } from "../findings/actions";
import { request, startRun } from "../host";
import type { Review } from "../host/protocol";
import { action } from "../transcript/fixtures";
import { composer } from "./composer.svelte";

vi.mock("../host", () => ({
  request: vi.fn(async () => {}),
  startRun: vi.fn(() => Promise.reject()),
  toFailure: () => ({ message: "", hint: "" }),
}));

beforeEach(() => vi.clearAllMocks());

it("has findings fixed at the composer's approval level, not at that of the thread's last run", async () => {
  composer.approve = "ask";
  await takeStep({ scope: { type: "uncommitted" } } as Review, { type: "fix", findings: [1] });
  expect(startRun).toHaveBeenCalledWith(expect.objectContaining({ approve: "ask" }));
});

it.each([
  [undefined, 1],
  ["This folder is not trusted.", 0],
])("offers to allow for the thread only what does not always ask: %s", async (caution, offers) => {
  const permission = { toolName: "Bash", args: {}, action: action("command"), declaredReadOnly: false };
  const card = render(ApprovalCard, {
    approval: { type: "approval", requestId: "one", permission, caution, pending: true },
  });
  await fireEvent.keyDown(card.getByTestId("approval"), { key: "a" });
  expect(card.queryAllByText("Allow in this thread")).toHaveLength(offers);
  expect(request).toHaveBeenCalledTimes(offers);
  card.unmount();
});
