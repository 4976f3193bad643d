import { encodeFramePng } from "@bedtwin/scene";
import { expect, test } from "vitest";
import { viewedStore } from "../test/fixture.ts";
import { powder } from "../test/teachable.ts";
import { open, WITHOUT_3D } from "./page.ts";

test("uploaded frames and labels are taught, and the model is switched to and back", async () => {
  const { viewer } = await viewedStore();
  const page = await open(`${viewer.url}#/teach`, WITHOUT_3D);
  const button = (name) => page.getByRole("button", { name, exact: true });
  const files = (ending, contentOf) =>
    [1, 2, 3, 4].map((layer) => ({
      name: `${layer}.${ending}`,
      mimeType: "",
      buffer: Buffer.from(contentOf(layer)),
    }));
  await button("Files").click();
  await page
    .getByLabel("Frames, or one zip")
    .setInputFiles(files("png", (layer) => encodeFramePng(powder(layer, true))));
  await page.getByLabel("Labels, if").setInputFiles(files("txt", () => "0 0.32 0.295 0.04 0.04"));
  await page.getByLabel("Taken after").selectOption("recoat");
  await page.getByLabel("Recoater travels").selectOption("x");
  await page.getByLabel("Bed width").fill("60");
  await page.getByLabel("Steps").fill("2");
  await page.getByLabel("quick campaign").uncheck();
  await button("Teach").click();
  await page.getByRole("alert").getByText('with “Classes” "0=…"').waitFor();

  await page.getByLabel("Classes").fill("0=debris");
  await button("Teach").click();
  await page.getByRole("progressbar", { name: "Teaching" }).waitFor();
  await button("Switch to taught-1").click();
  const [taught, shipped] = ["taught-1", "The shipped model"].map((name) =>
    page.getByRole("article", { name }),
  );
  await taught.getByText("In use").waitFor();
  expect(await taught.getByRole("row", { name: "Labelled defects found" }).textContent()).toContain(
    "1 of 11 of 1",
  );
  await button("Switch back").click();
  await shipped.getByText("In use").waitFor();
});
