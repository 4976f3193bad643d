import type { Method } from "@bedtwin/protocol";

/** Intercepts clients' calls to the printer, to inject network faults. */
export interface LinkInterceptor {
  /** Every call of the printer's own methods comes through here. It may throw a refusal. */
  call(method: Method, inputs: object, answer: (inputs: object) => Promise<object>): Promise<object>;
  /** While this is false, the printer's own variables read as `BadCommunicationError`. */
  readonly isSound: boolean;
}

export interface ServerOptions {
  /** The address to listen on: 127.0.0.1 by default. Any but loopback implies `secure`. */
  host?: string;
  /** 0, the default, takes a free one. */
  port?: number;
  /** `HOST` or `HOST:PORT`, as clients reach the printer through a forwarded port. Any but loopback implies `secure`. */
  publicAddress?: string;
  /** Where certificates and users are kept. Without a store, nothing is encrypted and nobody logs in. */
  store?: string;
  /** Require encryption, a trusted certificate and a login. */
  secure?: boolean;
  /** False leaves out the OPC 40540 machine, the alarms and the history, and starts sooner. */
  standardModel?: boolean;
  tap?: LinkInterceptor;
  onNote?(note: string): void;
}

export interface PrinterServer {
  /** Where clients connect: the public address, if there is one. */
  address: string;
  /** The port that it listens on. */
  port: number;
  isSecure: boolean;
  /** The SHA-1 of its certificate, in hexadecimal. */
  thumbprint: string;
  /** Cuts every client off without a word. */
  drop(): void;
  /** Forgets every session, and listens again on the same port after so long. */
  restart(downMs: number): Promise<void>;
  close(): Promise<void>;
}
