import { METHODS } from "@bedtwin/protocol";
import { onTestFinished } from "vitest";
import { visit } from "../../../scripts/opcua/visit.ts";

/** A client that knows nothing of ours but the arguments' types. A refusal is returned as its status code's name. */
export async function connect(address, options, user) {
  const { session, close } = await visit(address, options, user);
  onTestFinished(close);
  return {
    session,
    close,
    read: async (name) => (await session.read({ nodeId: `ns=1;s=${name}` })).value.value,
    async call(name, ...values) {
      const types = Object.values(METHODS[name].inputs);
      const { statusCode, outputArguments } = await session.call({
        objectId: `ns=1;s=${name.split(".")[0]}`,
        methodId: `ns=1;s=${name}`,
        inputArguments: values.map((value, at) => ({
          dataType: types[at].replace("[]", ""),
          arrayType: Array.isArray(value) ? "Array" : "Scalar",
          value,
        })),
      });
      if (!statusCode.isGood()) return statusCode.name;
      const names = Object.keys(METHODS[name].outputs);
      return Object.fromEntries(outputArguments.map(({ value }, at) => [names[at], value]));
    },
  };
}
