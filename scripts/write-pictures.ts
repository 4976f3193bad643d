// Remakes the pictures in docs/images. The screens need `npm run build` and Chromium.
// Usage: npx tsx scripts/write-pictures.ts [defects] [contact-sheet] [screens]
import { join } from "node:path";
import { inScratch } from "../bench/command.ts";
import { drawContactSheet, drawDefects } from "./pictures/frames.ts";
import { drawScreens } from "./pictures/screens.ts";

const FOLDER = "docs/images";
const PICTURES: Record<string, (scratch: string) => Promise<void>> = {
  defects: () => drawDefects(join(FOLDER, "defects.jpg")),
  "contact-sheet": (scratch) => drawContactSheet(join(FOLDER, "contact-sheet.jpg"), scratch),
  screens: (scratch) => drawScreens(FOLDER, scratch),
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PICTURES);
for (const name of names) {
  if (!PICTURES[name]) throw new Error(`Name some of ${Object.keys(PICTURES).join(", ")}, not ${name}.`);
  await inScratch(PICTURES[name]);
}
