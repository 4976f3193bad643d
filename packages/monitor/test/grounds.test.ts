import { expect, test } from "vitest";
import { block, build, frames, lifted, plan, streak } from "./drawn-build.ts";

const rounded = ({ readings }) =>
  readings.map(({ value, limit }) => [value, limit].map((each) => +each.toFixed(2)));

test("each defect has its own scores and rule, in the defects' order", async () => {
  const { recoat } = build();
  const [first, second, third] = await frames(3, () => recoat([streak(120), lifted]));
  expect(first.grounds.map(({ scoredAs }) => scoredAs)).toEqual(first.defects.map(({ kind }) => kind));
  expect(first.grounds.map(rounded)).toEqual([
    [[0.97, 0.9]],
    [
      [0.97, 0.9],
      [66.67, 24],
    ],
  ]);
  expect(first.grounds[1]).toMatchObject({
    source: "model",
    rule: { action: "alarm", phase: "recoat" },
    action: "alarm",
  });
  expect(second.grounds[1]).toMatchObject({ action: "continue", easedBy: "reported" });
  expect(third.grounds[0]).toMatchObject({ rule: { action: "pause", layers: 3 }, evidence: { layers: 3 } });
  expect((await recoat([])).grounds).toBeUndefined();
});

test("a deviation and an unfit frame give what was measured against its limit", async () => {
  const { expose } = build();
  await expose([block], plan);
  const [holed] = (await expose([block, [66, 66, 18, 18, 128]], plan)).grounds;
  expect([holed.source, rounded(holed)]).toEqual(["reference", [[36, 15]]]);
  const [dark] = (await expose([[0, 0, 270, 240, 5]], plan)).grounds;
  expect([dark.source, dark.rule, rounded(dark)]).toEqual(["camera", null, [[0.9, 0.8]]]);
});
