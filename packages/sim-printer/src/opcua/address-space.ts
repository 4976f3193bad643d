import {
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
} from "@bedtwin/protocol";
import { BedtwinError } from "@bedtwin/scene";
import type { AddressSpace, ISessionContext, UAObject } from "node-opcua-address-space";
import {
  type CallMethodResultOptions,
  DataValue,
  StatusCodes,
  type Variant,
  type VariantOptions,
} from "node-opcua-client";
import type { BuildHost } from "../build-host.ts";
import { isOperator, openToObservers } from "./access.ts";
import { announceChanges } from "./announce-changes.ts";
import { DESCRIPTIONS } from "./descriptions.ts";
import { frameBytesPerResponse } from "./limits.ts";
import { type Caller, handlers, OBSERVER_METHODS } from "./methods.ts";
import type { LinkInterceptor } from "./options.ts";
import { READERS } from "./variables.ts";

type Handler = (inputs: object, caller: Caller) => object | void | Promise<object>;

const SOUND_LINE: LinkInterceptor = { call: (_, inputs, answer) => answer(inputs), isSound: true };

/** Lays the protocol's variables and methods out under `Objects/Printer`. */
export function addPrinterNodes(
  addressSpace: AddressSpace,
  buildHost: BuildHost,
  tap = SOUND_LINE,
): UAObject {
  const namespace = addressSpace.getOwnNamespace();
  const named = (id: string): { browseName: string; nodeId: string; description: string } => ({
    browseName: id.split(".").at(-1)!,
    nodeId: `s=${id}`,
    description: DESCRIPTIONS[id as keyof typeof DESCRIPTIONS],
  });
  const printer = namespace.addObject({ organizedBy: addressSpace.rootFolder.objects, ...named("Printer") });
  const objectNamed = (name: string): UAObject =>
    (printer.getComponentByName(name) as UAObject | null) ??
    namespace.addObject({ componentOf: printer, ...named(name) });

  for (const group of Object.keys(VARIABLES) as VariableGroup[]) {
    for (const [name, type] of Object.entries(VARIABLES[group])) {
      const read = (): DataValue =>
        new DataValue({
          sourceTimestamp: new Date(buildHost.controller.calendarMs),
          ...(tap.isSound
            ? { value: toVariant(type, READERS[group](buildHost)[name as never]) as VariantOptions }
            : { statusCode: StatusCodes.BadCommunicationError }),
        });
      namespace.addVariable({
        componentOf: objectNamed(group),
        ...named(`${group}.${name}`),
        ...typeOf(type),
        accessLevel: "CurrentRead",
        userAccessLevel: "CurrentRead",
        minimumSamplingInterval: 100,
        value: { timestamped_get: read },
      });
    }
  }
  announceChanges(namespace, buildHost, tap);

  for (const [method, handler] of Object.entries(handlers(buildHost)) as [Method, Handler][]) {
    const node = namespace.addMethod(objectNamed(splitMethod(method)[0]), {
      ...named(method),
      inputArguments: argumentsOf(METHODS[method].inputs),
      outputArguments: argumentsOf(METHODS[method].outputs),
    });
    if (OBSERVER_METHODS.includes(method)) openToObservers(node);
    node.bindMethod((variants: Variant[], context: ISessionContext) => {
      const { channel } = context.session!;
      const caller = {
        id: String(context.session!.getSessionId()),
        isOperator: isOperator(context),
        roomBytes: frameBytesPerResponse(channel!),
      };
      const inputs = fromVariants(METHODS[method].inputs, variants);
      return resultOf(method, () =>
        tap.call(method, inputs, async (given) => (await handler(given, caller)) ?? {}),
      );
    });
  }
  return printer;
}

async function resultOf(method: Method, answer: () => Promise<object>): Promise<CallMethodResultOptions> {
  try {
    const outputArguments = toVariants(METHODS[method].outputs, await answer()) as VariantOptions[];
    return { statusCode: StatusCodes.Good, outputArguments };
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
