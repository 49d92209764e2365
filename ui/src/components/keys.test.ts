import { expect, it } from "vitest";
import { meanings } from "./keys";

it("takes a key by its place where the layout has no Latin letter or digit there", () => {
  const of = (key: string, code: string) => meanings(new KeyboardEvent("keydown", { key, code }));
  expect(of("л", "KeyK")).toEqual(["л", "k"]);
  expect(of("é", "Digit2")).toEqual(["é", "2"]);
  expect(of("A", "KeyQ")).toEqual(["a"]);
});
