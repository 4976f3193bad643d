import { isIPv6 } from "node:net";
import { networkInterfaces } from "node:os";
import { bareHost, isLoopback, ownHost } from "@bedtwin/protocol";
import { InputError } from "@bedtwin/scene";
import type { ServerOptions } from "./options.ts";

/** Where a printer listens, and by which names its clients know it. */
export interface ListenAddress {
  listenOn: string;
  /** As in a URL. The first is the usual one. */
  names: string[];
  /** Where its clients come through a forwarded port. */
  forwarded?: { name: string; port: number };
  /** Every name and address above, for its certificate. */
  hosts: string[];
  isSecure: boolean;
}

export function listenAddressOf({
  host = "127.0.0.1",
  publicAddress,
  secure = false,
}: ServerOptions): ListenAddress {
  const bare = bareHost(host.trim());
  const url = URL.parse(`http://${inUrl(bare)}`);
  if (!url || url.hostname !== inUrl(bare))
    throw new InputError(
      "bad-host",
      `Cannot listen on "${host}". Give a name or an address alone, such as 0.0.0.0.`,
    );

  // What "localhost" means is up to a resolver, which must not decide who can connect without a login.
  const listenOn = bare === "localhost" ? "127.0.0.1" : bare;
  const names = namesOf(listenOn, publicAddress !== undefined).map(inUrl);
  const outside = publicAddress === undefined ? undefined : outsideOf(publicAddress);
  if (outside && !outside.port) names.unshift(outside.name);
  const hosts = [...new Set([...names, outside?.name ?? []].flat().map(bareHost))];
  return {
    listenOn,
    names: [...new Set(names)],
    forwarded: outside?.port ? outside : undefined,
    hosts,
    isSecure: secure || ![listenOn, ...hosts].every(isLoopback),
  };
}

function namesOf(listenOn: string, isForwarded: boolean): string[] {
  if (listenOn === "127.0.0.1") return [listenOn, "localhost"];
  if (listenOn !== "0.0.0.0" && listenOn !== "::") return [listenOn];
  // A container has another name and address at every start, which nobody outside could use.
  if (isForwarded) return ["localhost", "127.0.0.1"];
  // IPv6 addresses come and go, and each new one would need a new certificate.
  const addresses = Object.values(networkInterfaces())
    .flat()
    .flatMap((each) => (each?.family === "IPv4" ? each.address : []));
  return [ownHost(), "localhost", ...addresses];
}

function outsideOf(address: string): { name: string; port: number } {
  const url = URL.parse(`opc.tcp://${address.trim().replace(/^opc\.tcp:\/\//i, "")}`);
  if (url?.hostname && !url.username && url.pathname.length <= 1)
    return { name: url.hostname.toLowerCase(), port: Number(url.port) };
  throw new InputError("bad-host", "The public address is HOST or HOST:PORT, such as cell-3.example:14840.");
}

function inUrl(host: string): string {
  return isIPv6(host) ? `[${host}]` : host;
}
