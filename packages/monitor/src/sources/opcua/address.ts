import { isLoopback, PASSWORD_VARIABLE, USER_VARIABLE } from "@bedtwin/protocol";
import { BedtwinError, InputError } from "@bedtwin/scene";

export interface Login {
  user: string;
  password: string;
}

/** What a client needs for a server that is secured. */
export interface ClientAccess {
  /** The folder that keeps its own certificate and those that it trusts; `./bedtwin-data` by default. */
  store?: string;
  /** It is sent only encrypted, and only to a server that is trusted. */
  login?: Login;
  onNote?(note: string): void;
}

export const HOW_TO_LOG_IN = `Set ${USER_VARIABLE} and ${PASSWORD_VARIABLE} in the environment.`;

/** An address as node-opcua wants it, or a refusal that shows the right form. */
export function printerAddress(text: string): string {
  if (text.includes("@"))
    throw new InputError("bad-address", `An address must not hold a login. ${HOW_TO_LOG_IN}`);
  const url = URL.parse(text.trim());
  if (url?.protocol !== "opc.tcp:" || !url.hostname) {
    throw new InputError(
      "bad-address",
      `${JSON.stringify(text)} is not a printer's address. Give one such as opc.tcp://127.0.0.1:4840.`,
    );
  }
  return `opc.tcp://${url.hostname}:${url.port || 4840}${url.pathname}`;
}

export function loginFromEnvironment(environment = process.env): Login | undefined {
  const { [USER_VARIABLE]: user, [PASSWORD_VARIABLE]: password } = environment;
  if (user && password) return { user, password };
  if (!user && !password) return undefined;
  const [given, missing] = user ? [USER_VARIABLE, PASSWORD_VARIABLE] : [PASSWORD_VARIABLE, USER_VARIABLE];
  throw new InputError("bad-login", `${given} is set and ${missing} is not. Set both, or neither.`);
}

/** Only this computer may be reached without a login, and so without encryption. */
export function checkLogin(address: string, login: Login | undefined): void {
  if (login || isLoopback(new URL(address).hostname)) return;
  throw new InputError(
    "login-required",
    `${address} is not on this computer, so it needs encryption and a login. ${HOW_TO_LOG_IN}`,
  );
}

export function lostPrinter(address: string, cause?: unknown): BedtwinError {
  return new BedtwinError("printer-lost", `Lost the printer at ${address}.`, { cause });
}
