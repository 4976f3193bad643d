import { opcuaInternal } from "./opcua-internals.ts";

/**
 * On Node 20 and 21, loading node-opcua makes a 4096-bit key only to warn about a padding that we never use.
 * That takes seconds of a core, and the process cannot exit meanwhile. Call this before importing node-opcua.
 */
export function skipRsaSelfTest(): void {
  const selfTest = opcuaInternal<Record<string, unknown>>(
    "node-opcua-secure-channel/dist/source/verify_pcks1.js",
  );
  selfTest.testRSAPKCS1V15_EncryptDecrypt = (): void => {};
}
