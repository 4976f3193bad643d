import { InputError } from "@bedtwin/scene";
import { serveParent } from "../src/index.ts";

serveParent({
  echo: (value) => value,
  refuse() {
    throw new InputError("no-thanks", "Not that.");
  },
});
