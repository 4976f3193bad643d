import { BlockList, isIPv6 } from "node:net";
import { hostname } from "node:os";
import { domainToASCII } from "node:url";

/** An observer reads and subscribes. An operator may also judge, give orders and acknowledge alarms. */
export const ROLES = ["observer", "operator"] as const;
export type Role = (typeof ROLES)[number];

/** A login comes from the environment, since anyone on a computer can read its command lines. */
export const USER_VARIABLE = "BEDTWIN_USER";
export const PASSWORD_VARIABLE = "BEDTWIN_PASSWORD";

/** A host as a socket wants it: a URL keeps an IPv6 address in brackets. */
export function bareHost(host: string): string {
  return host.replace(/^\[(.*)\]$/, "$1").toLowerCase();
}

/** This computer's name, in the letters that a certificate or a URL can hold. */
export function ownHost(): string {
  return domainToASCII(hostname()) || "localhost";
}

/** Whether a name or an address can only mean this computer. No name is looked up. */
export function isLoopback(host: string): boolean {
  const loopback = new BlockList();
  loopback.addSubnet("127.0.0.0", 8);
  loopback.addAddress("::1", "ipv6");
  const bare = bareHost(host);
  return bare === "localhost" || loopback.check(bare, isIPv6(bare) ? "ipv6" : "ipv4");
}
