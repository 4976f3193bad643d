import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../scene/test/scratch-folder.ts";
import { Users } from "../src/security/users.ts";

const saved = JSON.stringify(
  [{ name: "ada", role: "operator", salt: "12", scrypt: "34".repeat(32) }],
  null,
  2,
);
const list = (text) => new Users(scratchFolder({ [join("pki", "users.json")]: text })).list();

test("a users file that was edited in Notepad is read", async () => {
  const edited = `\uFEFF${saved.replace("operator", "Observer").replaceAll("\n", "\r\n")}`;
  expect(await list(edited)).toEqual([{ name: "ada", role: "observer" }]);
});

test("a mistake in it is named by its line", async () => {
  await expect(list(saved.replace("operator", "boss"))).rejects.toThrow(
    /users\.json:4: .*"boss" is not known/,
  );
});
