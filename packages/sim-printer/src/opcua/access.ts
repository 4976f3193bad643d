import { callbackify } from "node:util";
import { type CertificateCheckOptions, trustListManager } from "@bedtwin/protocol";
import { InputError } from "@bedtwin/scene";
import {
  type AddressSpace,
  type BaseNode,
  type ISessionContext,
  makeRoles,
  PermissionType,
  WellKnownRoles,
} from "node-opcua-address-space";
import { MessageSecurityMode, SecurityPolicy } from "node-opcua-client";
import { InMemoryCertificateStore } from "node-opcua-common";
import type { OPCUAServer, OPCUAServerOptions } from "node-opcua-server";
import { Users } from "../security/users.ts";
import { Grants } from "./grants.ts";
import type { ServerOptions } from "./options.ts";

const POLICIES = [
  SecurityPolicy.Basic256Sha256,
  SecurityPolicy.Aes128_Sha256_RsaOaep,
  SecurityPolicy.Aes256_Sha256_RsaPss,
];
const ROLE_IDS = { observer: WellKnownRoles.Observer, operator: WellKnownRoles.Operator };
/** What subscribing needs: `GetMonitoredItems`, `ResendData` and the two `ConditionRefresh`. */
const HARMLESS_METHODS = ["i=11492", "i=12873", "i=3875", "i=12912"];
const LOOK =
  PermissionType.Browse |
  PermissionType.Read |
  PermissionType.ReadHistory |
  PermissionType.ReadRolePermissions |
  PermissionType.ReceiveEvents;

export interface ServerAccess {
  options: OPCUAServerOptions;
  /** Call this on the server that was made with those options. */
  install(server: OPCUAServer): void;
}

/** Who may connect, and in which role. Where no login is required, whoever gives none is an operator. */
export async function serverAccessOf(
  { store, onNote }: ServerOptions,
  isSecure: boolean,
): Promise<ServerAccess> {
  if (isSecure && store === undefined)
    throw new InputError("no-store", "A secure printer needs a `store` for its certificates and users.");
  const grants = new Grants();
  let lastProblem: string | undefined;
  const onPeer: CertificateCheckOptions["onPeer"] = (peer, problem) => {
    // A refused client may try again every second.
    if (problem && problem !== lastProblem) onNote?.((lastProblem = problem));
    if (!problem) grants.addPeer(peer, store!);
  };
  const logIn = async (name: string, password: string): Promise<boolean> => {
    const login = store === undefined ? undefined : new Users(store).logIn(name, password);
    const grant = await login?.catch((error: Error) => void onNote?.(error.message));
    if (grant) grants.addLogin(name, grant);
    // The name is left out, since people type their passwords there.
    else onNote?.("A login was refused for its name or password.");
    return grant !== undefined;
  };
  const keeper = async (kind: "client" | "user", isChecked: boolean): Promise<never> =>
    // node-opcua takes any certificate store, though its types ask for its own kind.
    (isChecked && store !== undefined
      ? await trustListManager({ store, kind, onPeer })
      : new InMemoryCertificateStore({ autoAcceptUnknown: kind === "client" })) as never;

  const encrypted = store === undefined ? [] : [MessageSecurityMode.SignAndEncrypt];
  return {
    options: {
      securityModes: isSecure ? encrypted : [MessageSecurityMode.None, ...encrypted],
      securityPolicies: store === undefined ? [SecurityPolicy.None] : POLICIES,
      allowAnonymous: !isSecure,
      serverCertificateManager: await keeper("client", isSecure),
      userCertificateManager: await keeper("user", true),
      userManager: {
        getUserRoles: () => [],
        isValidUserAsync: callbackify(logIn),
      },
    },
    install(server) {
      server.roleResolvers.push({
        resolveRoles: (token) => makeRoles(ROLE_IDS[grants.ofUser(token)?.role ?? "observer"]),
      });
      grants.enforce(server, () => onNote?.("A session was ended, as its user or certificate has changed."));
      if (isSecure) return;
      server.setRolePolicyOverride({
        getUserRoles: (name) => (name === "anonymous" ? makeRoles(ROLE_IDS.operator) : null),
      });
    },
  };
}

/** Nobody writes, and only operators call, unless a method is opened with `openToObservers`. */
export function restrict(addressSpace: AddressSpace): void {
  for (const namespace of addressSpace.getNamespaceArray())
    namespace.setDefaultRolePermissions(permissions(LOOK));
  for (const id of HARMLESS_METHODS) openToObservers(addressSpace.findNode(id)!);
}

export function openToObservers(method: BaseNode): void {
  method.setRolePermissions(permissions(LOOK | PermissionType.Call));
}

export function isOperator(context: ISessionContext): boolean {
  return context.currentUserHasRole(ROLE_IDS.operator);
}

/** node-opcua counts every session as anonymous too. */
function permissions(ofEveryone: number): { roleId: number; permissions: number }[] {
  return [
    { roleId: WellKnownRoles.Anonymous, permissions: ofEveryone },
    { roleId: ROLE_IDS.observer, permissions: ofEveryone },
    { roleId: ROLE_IDS.operator, permissions: LOOK | PermissionType.Call },
  ];
}
