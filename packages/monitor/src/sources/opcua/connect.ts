import { skipRsaSelfTest } from "@bedtwin/protocol";
import { type ClientAccess, printerAddress } from "./address.ts";
import type { OpcUaConnection } from "./connection.ts";

/** Opens a connection and makes something of it. If that fails, the connection is closed again. */
export async function connect<T>(
  address: string,
  access: ClientAccess,
  make: (connection: OpcUaConnection) => T | Promise<T>,
): Promise<T> {
  const checked = printerAddress(address);
  const connection = await (await loadConnection()).OpcUaConnection.open(checked, access);
  try {
    return await make(connection);
  } catch (error) {
    await connection.close();
    throw error;
  }
}

/** node-opcua is slow to load, and most users of this package never need it. */
export function loadConnection(): Promise<typeof import("./connection.ts")> {
  skipRsaSelfTest();
  return import("./connection.ts");
}
