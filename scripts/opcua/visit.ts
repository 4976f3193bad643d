// node-opcua's own client, used as any other program would use it: for checks, benchmarks and the printer's tests.
import { ownIdentity, skipRsaSelfTest } from "@bedtwin/protocol";
import type {
  ClientSession,
  IBasicSessionAsync2,
  NodeIdLike,
  OPCUAClientOptions,
  ReferenceDescription,
  UserIdentityInfo,
} from "node-opcua-client";

skipRsaSelfTest();
export const opcua = await import("node-opcua-client");

export interface Visit {
  session: ClientSession;
  close(): Promise<void>;
}

export async function visit(
  address: string,
  options: OPCUAClientOptions = {},
  user?: UserIdentityInfo,
): Promise<Visit> {
  opcua.setLogLevel(opcua.LogLevel.Critic);
  const client = opcua.OPCUAClient.create({
    applicationUri: "urn:bedtwin:monitor",
    certificateKeyPairProvider: await ownIdentity("monitor"),
    connectionStrategy: { maxRetry: 0 },
    ...options,
  });
  try {
    await client.connect(address);
    return { session: await client.createSession(user), close: () => client.disconnect() };
  } catch (error) {
    await client.disconnect();
    throw error;
  }
}

/** Every node that another is made of, each once and before its own parts. */
export async function partsOf(
  session: IBasicSessionAsync2,
  nodeId: NodeIdLike,
  seen = new Set<string>(),
): Promise<ReferenceDescription[]> {
  const { references } = await session.browse({
    nodeId,
    referenceTypeId: "Aggregates",
    includeSubtypes: true,
    resultMask: 63,
  });
  const parts: ReferenceDescription[] = [];
  for (const part of references ?? []) {
    if (seen.has(String(part.nodeId))) continue;
    seen.add(String(part.nodeId));
    parts.push(part, ...(await partsOf(session, part.nodeId, seen)));
  }
  return parts;
}

export async function attributeOf<T>(
  session: IBasicSessionAsync2,
  nodeId: NodeIdLike,
  name: keyof typeof opcua.AttributeIds,
): Promise<T> {
  return (await session.read({ nodeId, attributeId: opcua.AttributeIds[name] })).value.value;
}
