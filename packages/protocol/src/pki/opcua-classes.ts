// node-opcua is slow to load, so this file is imported only where it is needed.
export { StatusCodes } from "node-opcua-client";
export { InMemoryCertificateKeyPairProvider, InMemoryCertificateStore } from "node-opcua-common";
