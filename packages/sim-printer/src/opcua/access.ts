import { X509Certificate } from "node:crypto";
import { callbackify } from "node:util";
import { type GatekeeperOptions, gatekeeper, InputError, type Role, thumbprintOf } from "@bedtwin/scene";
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
  PermissionType.ReadRolePermissions |
  PermissionType.ReceiveEvents;

export interface Access {
  options: OPCUAServerOptions;
  /** Call this on the server that was made with those options. */
  install(server: OPCUAServer): void;
}

/** Who may connect, and in which role. Where no login is required, whoever gives none is an operator. */
export async function accessOf({ store, onNote }: ServerOptions, isSecure: boolean): Promise<Access> {
  if (isSecure && store === undefined)
    throw new InputError("no-store", "A secure printer needs a `store` for its certificates and users.");
  // By what was proved, and never by the name in a certificate, which its maker chose.
  const roles = { byName: new Map<string, Role>(), byThumbprint: new Map<string, Role | undefined>() };
  let lastProblem: string | undefined;
  const onPeer: GatekeeperOptions["onPeer"] = ({ kind, thumbprint, role }, problem) => {
    // A refused client may try again every second.
    if (problem && problem !== lastProblem) onNote?.((lastProblem = problem));
    if (kind === "user" && !problem) roles.byThumbprint.set(thumbprint, role);
  };
  const logIn = async (name: string, password: string): Promise<boolean> => {
    const login = store === undefined ? undefined : new Users(store).logIn(name, password);
    const role = await login?.catch((error: Error) => void onNote?.(error.message));
    if (role) roles.byName.set(name, role);
    // The name is left out, since people type their passwords there.
    else onNote?.("A login was refused for its name or password.");
    return role !== undefined;
  };
  const keeper = async (kind: "client" | "user", isChecked: boolean): Promise<never> =>
    // node-opcua takes any certificate store, though its types ask for its own kind.
    (isChecked && store !== undefined
      ? await gatekeeper({ store, kind, onPeer })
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
      const ofToken = new WeakMap<object, Role | undefined>();
      server.roleResolvers.push({
        resolveRoles(token) {
          if (!ofToken.has(token)) {
            const certificate = "certificateData" in token && new X509Certificate(token.certificateData);
            if (certificate) ofToken.set(token, roles.byThumbprint.get(thumbprintOf(certificate)));
            else if ("userName" in token) ofToken.set(token, roles.byName.get(token.userName!));
          }
          return makeRoles(ROLE_IDS[ofToken.get(token) ?? "observer"]);
        },
      });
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
