import { decodeFrame, encodeGrey } from "@bedtwin/scene";
import type { UAObject } from "node-opcua-address-space";
import { DataType, DataValue, StatusCodes } from "node-opcua-client";
import type { ServedFrame } from "../../frame-buffer.ts";
import type { BuildHost } from "../../build-host.ts";
import { nodeAt } from "./values.ts";

const QUALITY = 85;

/** Adds `Camera.Image`, which a generic browser can show. It is encoded only if someone reads it, and then once. */
export function addPreview(printer: UAObject, buildHost: BuildHost): void {
  const previews = new WeakMap<ServedFrame, Promise<DataValue>>();
  const preview = async (frame: ServedFrame, atMs: number): Promise<DataValue> => {
    const value = await encodeGrey(await decodeFrame(await frame.picture()), "jpeg", QUALITY);
    return new DataValue({
      value: { dataType: DataType.ByteString, value },
      sourceTimestamp: new Date(atMs),
    });
  };
  printer.namespace.addVariable({
    componentOf: nodeAt(printer, "Camera"),
    nodeId: "s=Camera.Image",
    browseName: "Image",
    description: "The newest frame under the first lamp, as a JPEG to look at",
    dataType: "ImageJPG",
    accessLevel: "CurrentRead",
    userAccessLevel: "CurrentRead",
    minimumSamplingInterval: 500,
    value: {
      async timestamped_get() {
        const { feed, calendarMs } = buildHost.controller;
        const [frame] = feed.latest;
        const none = new DataValue({ statusCode: StatusCodes.BadNoData });
        if (!frame) return none;
        if (!previews.has(frame))
          previews.set(
            frame,
            preview(frame, calendarMs).catch(() => none),
          );
        return previews.get(frame)!;
      },
    },
  });
}
