import {
  BedtwinError,
  METHODS,
  type Method,
  REFUSALS,
  type Refusal,
  VARIABLES,
  type VariableGroup,
  type WireFields,
  fromVariants,
  splitMethod,
  toVariant,
  toVariants,
} from "@bedtwin/scene";
import { type CallMethodResultOptions, StatusCodes, Variant, type VariantOptions } from "node-opcua-client";
import type { OPCUAServer, ServerSession } from "node-opcua-server";
import type { Handlers, Readers } from "./nodes.ts";

type AddressSpace = NonNullable<OPCUAServer["engine"]["addressSpace"]>;
type Handler = (inputs: object, client: string) => object | void | Promise<object>;
type CallContext = { session?: Pick<ServerSession, "getSessionId"> };

/** Lays the protocol's variables and methods out under `Objects/Printer`. */
export function populate(addressSpace: AddressSpace, readers: Readers, handlers: Handlers): void {
  const namespace = addressSpace.getOwnNamespace();
  const printer = namespace.addObject({
    organizedBy: addressSpace.rootFolder.objects,
    browseName: "Printer",
    nodeId: "s=Printer",
  });
  const objectNamed = (browseName: string): typeof printer =>
    (printer.getComponentByName(browseName) as typeof printer | null) ??
    namespace.addObject({ componentOf: printer, browseName, nodeId: `s=${browseName}` });

  for (const group of Object.keys(VARIABLES) as VariableGroup[]) {
    for (const [name, type] of Object.entries(VARIABLES[group])) {
      const read = (): unknown => readers[group]()[name as never];
      namespace.addVariable({
        componentOf: objectNamed(group),
        browseName: name,
        nodeId: `s=${group}.${name}`,
        ...typeOf(type),
        accessLevel: "CurrentRead",
        userAccessLevel: "CurrentRead",
        minimumSamplingInterval: 50,
        value: { get: () => new Variant(toVariant(type, read()) as VariantOptions) },
      });
    }
  }

  for (const method of Object.keys(METHODS) as Method[]) {
    const [object, browseName] = splitMethod(method);
    namespace
      .addMethod(objectNamed(object), {
        browseName,
        nodeId: `s=${method}`,
        inputArguments: argumentsOf(METHODS[method].inputs),
        outputArguments: argumentsOf(METHODS[method].outputs),
      })
      .bindMethod((inputs: Variant[], { session }: CallContext) =>
        answer(method, handlers[method] as Handler, inputs, String(session?.getSessionId())),
      );
  }
}

async function answer(
  method: Method,
  handler: Handler,
  variants: Variant[],
  client: string,
): Promise<CallMethodResultOptions> {
  const { inputs, outputs } = METHODS[method];
  try {
    const result = (await handler(fromVariants(inputs, variants), client)) ?? {};
    return { statusCode: StatusCodes.Good, outputArguments: toVariants(outputs, result) as VariantOptions[] };
  } catch (error) {
    if (!(error instanceof BedtwinError && error.code in REFUSALS)) throw error;
    return { statusCode: StatusCodes[REFUSALS[error.code as Refusal].status] };
  }
}

function argumentsOf(fields: WireFields): { name: string; dataType: string; valueRank: number }[] {
  return Object.entries(fields).map(([name, type]) => ({ name, ...typeOf(type) }));
}

function typeOf(type: WireFields[string]): { dataType: string; valueRank: number } {
  const { dataType, arrayType } = toVariant(type, null);
  return { dataType, valueRank: arrayType === "Array" ? 1 : -1 };
}
