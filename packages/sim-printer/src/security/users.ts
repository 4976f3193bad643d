import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { pkiPath, type Role, ROLES, type AccessCheck, writePkiFile } from "@bedtwin/protocol";
import { parseLeniently, InputError, readDocument } from "@bedtwin/scene";
import { z } from "zod";

const FILE = "users.json";
const LEAST_PASSWORD_LENGTH = 8;
const HASH_BYTES = 32;
/** One of OWASP's settings for scrypt. */
const COST = { N: 2 ** 14, r: 8, p: 5 };

const usersSchema = z.array(
  z.strictObject({
    name: z.string(),
    role: z.enum(ROLES),
    salt: z.hex(),
    scrypt: z.hex().length(2 * HASH_BYTES),
  }),
);
type User = z.output<typeof usersSchema>[number];

/** Who may log in to a store's printer. Passwords are kept only as salted hashes, and are read at every login. */
export class Users {
  readonly #store: string;

  constructor(store: string) {
    this.#store = store;
  }

  async list(): Promise<Pick<User, "name" | "role">[]> {
    return (await this.#read()).map(({ name, role }) => ({ name, role }));
  }

  /** Adds a user, or replaces the one of that name. */
  async set(name: string, role: Role, password: string): Promise<void> {
    checkUserName(name);
    if (password.length < LEAST_PASSWORD_LENGTH)
      throw new InputError(
        "bad-password",
        `Choose a password of at least ${LEAST_PASSWORD_LENGTH} characters.`,
      );
    const salt = randomBytes(16).toString("hex");
    const user = { name, role, salt, scrypt: (await hash(password, salt)).toString("hex") };
    await this.#write([...(await this.#read()).filter((other) => other.name !== name), user]);
  }

  async remove(name: string): Promise<void> {
    const users = await this.#read();
    if (!users.some((user) => user.name === name))
      throw new InputError(
        "no-such-user",
        `There is no user ${JSON.stringify(name)}. "bedtwin user" lists them.`,
      );
    await this.#write(users.filter((user) => user.name !== name));
  }

  /** Undefined for a wrong name or password, which take equally long. A login holds until its user is changed or removed. */
  async logIn(name: string, password: string): Promise<{ role: Role; holds: AccessCheck } | undefined> {
    const user = (await this.#read()).find((each) => each.name === name);
    const given = await hash(password, user?.salt ?? "");
    if (!user || !timingSafeEqual(given, Buffer.from(user.scrypt, "hex"))) return undefined;
    const holds = async (): Promise<boolean> =>
      (await this.#read()).some((now) => isDeepStrictEqual(now, user));
    return { role: user.role, holds };
  }

  async #read(): Promise<User[]> {
    const path = pkiPath(this.#store, FILE);
    return existsSync(path) ? readDocument(path, (data) => parseLeniently(usersSchema, data)) : [];
  }

  #write(users: User[]): Promise<void> {
    return writePkiFile(this.#store, FILE, `${JSON.stringify(users, null, 2)}\n`);
  }
}

/** node-opcua takes a user called "anonymous" for nobody. */
export function checkUserName(name: string): void {
  if (/^[\p{L}\p{N}_.@-]{1,64}$/u.test(name) && name !== "anonymous") return;
  throw new InputError(
    "bad-user",
    'A user\'s name has up to 64 letters, digits and "_.@-", and is not "anonymous".',
  );
}

function hash(password: string, salt: string): Promise<Buffer> {
  return new Promise((resolve, reject) =>
    scrypt(password.normalize(), salt, HASH_BYTES, COST, (error, key) =>
      error ? reject(error) : resolve(key),
    ),
  );
}
