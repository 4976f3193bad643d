import { trustListManager, ownIdentity, type Peer, pkiPath, TrustList, whenRevoked } from "@bedtwin/protocol";
import { BedtwinError } from "@bedtwin/scene";
import {
  type ClientSession,
  CreateSessionRequest,
  type EndpointDescription,
  LogLevel,
  MessageSecurityMode,
  OPCUAClient,
  type OPCUAClientOptions,
  SecurityPolicy,
  setLogLevel,
  UserTokenType,
} from "node-opcua-client";
import { type ClientAccess, checkLogin, HOW_TO_LOG_IN, lostPrinter } from "./address.ts";

const DEFAULT_STORE = "bedtwin-data";
/**
 * node-opcua hangs up on a socket that is silent for this long, even while it waits for an answer, and gives half of it
 * to connecting. It must outlast a PLC's slow login, and the 10 s between the keep-alives of an idle session.
 */
const SILENCE_MS = 15_000;
const ANSWER_MS = 30_000;
/** Every message, however short, allocates a whole chunk at both ends. */
const CHUNK_BYTES = 128 * 1024;
/** Strongest first. The older ones rest on SHA-1. */
const POLICIES = [
  SecurityPolicy.Aes256_Sha256_RsaPss,
  SecurityPolicy.Aes128_Sha256_RsaOaep,
  SecurityPolicy.Basic256Sha256,
];

/** A session with any OPC UA server. It ends with its socket, and is not reconnected: the caller opens a new one. */
export class OpcUaConnection {
  readonly address: string;
  readonly namespaces: string[];
  readonly #client: OPCUAClient;
  readonly #session: ClientSession;
  #closing?: Promise<void>;
  #stopChecking?: () => void;

  private constructor(address: string, client: OPCUAClient, session: ClientSession, namespaces: string[]) {
    this.address = address;
    this.namespaces = namespaces;
    this.#client = client;
    this.#session = session;
  }

  /** Signs and encrypts, unless there is no login and a server on this computer asks for neither. */
  static async open(address: string, access: ClientAccess = {}): Promise<OpcUaConnection> {
    const { login, store = DEFAULT_STORE } = access;
    checkLogin(address, login);
    setLogLevel(LogLevel.Critic);
    let client = newClient({ certificateKeyPairProvider: await ownIdentity("monitor") });
    let server: Peer | undefined;
    try {
      await client.connect(address);
      const endpoint = chooseEndpoint(address, await client.getEndpoints(), access);
      if (endpoint.securityMode !== MessageSecurityMode.None) {
        await client.disconnect();
        server = await trustedServer(endpoint, store);
        client = await securedClient(endpoint, access);
        await client.connect(address);
      }
      const session = await client.createSession(
        login && { type: UserTokenType.UserName, userName: login.user, password: login.password },
      );
      const connection = new OpcUaConnection(address, client, session, await session.readNamespaceArray());
      if (server) connection.#closeOnceRevoked(server, store);
      return connection;
    } catch (error) {
      await client.disconnect();
      throw error instanceof BedtwinError ? error : explain(address, error as Error, access);
    }
  }

  /** A request that gets no answer is treated as a lost connection. */
  async ask<T>(request: (session: ClientSession) => Promise<T>): Promise<T> {
    try {
      return await request(this.#session);
    } catch (cause) {
      throw lostPrinter(this.address, cause);
    }
  }

  close(): Promise<void> {
    this.#stopChecking?.();
    return (this.#closing ??= this.#client.disconnect());
  }

  #closeOnceRevoked(server: Peer, store: string): void {
    this.#stopChecking = whenRevoked(
      [() => new TrustList(store).stillTrusts(server)],
      () => void this.close(),
    );
  }
}

function newClient(options: OPCUAClientOptions): OPCUAClient {
  const client = OPCUAClient.create({
    applicationName: "bedtwin monitor",
    applicationUri: "urn:bedtwin:monitor",
    connectionStrategy: { maxRetry: 0 },
    // Behind a mapped port, a server knows itself by another name than its user does.
    endpointMustExist: false,
    keepSessionAlive: true,
    transportTimeout: SILENCE_MS,
    transportSettings: { sendBufferSize: CHUNK_BYTES, receiveBufferSize: CHUNK_BYTES },
    defaultTransactionTimeout: ANSWER_MS,
    ...options,
  });
  // node-opcua tells every server that it takes no more than 800 kB, which is less than a frame, and has no option for it.
  return client.on("send_request", (request) => {
    if (request instanceof CreateSessionRequest) request.maxResponseMessageSize = 0;
  });
}

function chooseEndpoint(
  address: string,
  all: EndpointDescription[],
  { login }: ClientAccess,
): EndpointDescription {
  const token = login ? UserTokenType.UserName : UserTokenType.Anonymous;
  const open = all.filter(({ securityMode }) => !login && securityMode === MessageSecurityMode.None);
  const encrypted = POLICIES.flatMap((policy) =>
    all.filter(
      ({ securityMode, securityPolicyUri }) =>
        securityMode === MessageSecurityMode.SignAndEncrypt && securityPolicyUri === policy,
    ),
  );
  const safe = [...open, ...encrypted];
  const chosen = safe.find(({ userIdentityTokens }) =>
    userIdentityTokens?.some(({ tokenType }) => tokenType === token),
  );
  if (chosen) return chosen;
  if (safe.length === 0) {
    throw new BedtwinError(
      "no-encryption",
      `${address} does not offer sign-and-encrypt with Basic256Sha256 or better. Turn that on at the server.`,
    );
  }
  if (!login) throw loginWanted(address);
  throw new BedtwinError("login-refused", `${address} takes no user names. Add a user at the server.`);
}

async function trustedServer({ serverCertificate }: EndpointDescription, store: string): Promise<Peer> {
  let met: [peer?: Peer, problem?: string] = [];
  const keeper = await trustListManager({ store, kind: "server", onPeer: (...heard) => (met = heard) });
  await keeper.checkCertificate(serverCertificate);
  const [peer, problem] = met;
  if (peer && !problem) return peer;
  const unreadable = "The server's certificate cannot be read. Give the server a new one.";
  throw new BedtwinError("server-untrusted", problem ?? unreadable);
}

/** The channel is opened to the very certificate that was checked, so only its key's holder can read the login. */
async function securedClient(
  { serverCertificate, securityMode, securityPolicyUri }: EndpointDescription,
  { store = DEFAULT_STORE, onNote }: ClientAccess,
): Promise<OPCUAClient> {
  const certificateKeyPairProvider = await ownIdentity("monitor", { store, onNote });
  const securityPolicy = securityPolicyUri!;
  return newClient({ certificateKeyPairProvider, serverCertificate, securityMode, securityPolicy });
}

/** node-opcua gives a refusal's status code only within its message. */
function explain(
  address: string,
  cause: Error,
  { login, store = DEFAULT_STORE }: ClientAccess,
): BedtwinError {
  if (/Bad(UserAccessDenied|IdentityToken)/.test(cause.message)) {
    if (!login) return loginWanted(address);
    return new BedtwinError("login-refused", `${address} refused the user or the password. ${HOW_TO_LOG_IN}`);
  }
  if (/Bad(SecurityChecksFailed|Certificate)/.test(cause.message)) {
    return new BedtwinError(
      "monitor-untrusted",
      `${address} does not trust this monitor's certificate, ${pkiPath(store, "own", "monitor.der")}. ` +
        'Trust it there; for a bedtwin printer, with "bedtwin trust".',
    );
  }
  return new BedtwinError(
    "printer-unreachable",
    `No printer answers at ${address}. Check the address, or start one with "bedtwin printer".`,
    { cause },
  );
}

function loginWanted(address: string): BedtwinError {
  return new BedtwinError("login-refused", `${address} wants a login. ${HOW_TO_LOG_IN}`);
}
