"""Holds each layer of powder against the first. Needs asyncua and OpenCV. Run: python monitor.py opc.tcp://HOST:PORT"""
import asyncio, contextlib, sys, time, zlib
import cv2, numpy as np
from asyncua import Client, ua

typed = lambda value: ua.Variant(value, ua.VariantType.UInt32) if type(value) is int else value
unless_no_frame = contextlib.suppress(ua.uaerrors.BadNoData, ua.uaerrors.BadInvalidState)
first_beds = {}

async def image_of(call, sequence):
    for _ in range(4):  # A frame may come damaged, or be an old one again. One that is lost gives None.
        with unless_no_frame:
            sent, *_, width, height, form, pixels, _, size, _, crc = await call("NextFrame", sequence - 1, 0, 0)
            while len(pixels) < size:
                pixels += await call("ReadChunk", sent, "Pixels", len(pixels), 0)
            if sent == sequence and zlib.crc32(pixels) == crc:
                raw = np.frombuffer(pixels, "<u2" if form in ("grey12", "grey16") else "u1")
                return np.float32(raw.reshape(height, width) if form.startswith("grey") else cv2.imdecode(raw, 0))

def findings_in(image, build, corners, bed_mm):
    """Each patch that has changed, named by its shape, with its box in millimetres. The bed is 250 cells a side."""
    view = cv2.getPerspectiveTransform(np.float32(corners).reshape(4, 2), 1000 * np.float32([[0, 1], [1, 1], [1, 0], [0, 0]]))
    bed = 1 + cv2.resize(cv2.warpPerspective(image, view, (1000, 1000)), (250, 250), interpolation=cv2.INTER_AREA)
    ratio = bed / first_beds.setdefault(build, bed)
    patches = cv2.dilate(np.uint8(np.pad(abs(ratio / np.median(ratio) - 1)[3:-3, 3:-3] > 0.12, 3)), np.ones((5, 5)))
    for x, y, w, h, cells in cv2.connectedComponentsWithStats(patches)[2][1:].tolist():
        if cells > 45:
            kind = "streak" if max(w, h) > 4 * min(w, h) else "short-feed" if cells > 500 else "debris"
            yield kind, [side * bed_mm / 250 for side in (x, y, x + w, y + h)]

async def watch(address):
    async with Client(address, timeout=30) as client:
        node = lambda name: client.get_node(f"ns=1;s={name}")
        call = lambda name, *inputs: node("Monitor").call_method(node(f"Monitor.{name}"), *map(typed, inputs))
        nodes = [node(f"Status.{name}") for name in ("State", "AwaitingVerdict", "LastFrame", "Layer", "Phase", "Attempt")]
        nodes += [node(name) for name in ("Job.Build", "Calibration.Corners", "Job.GridWidth", "Job.MmPerPx")]
        await call("Join", False)
        while True:  # The printer says what it is waiting for, so no fault of the link leaves this out of step.
            state, is_awaited, last, layer, phase, attempt, build, corners, px, mm = await client.read_values(nodes)
            if is_awaited:
                judged = (image := await image_of(call, last)) is not None
                found = list(findings_in(image, build, corners, px * mm)) if judged and phase == "recoat" else []
                kinds, boxes = [kind for kind, _ in found], [side for _, box in found for side in box]
                action = "recoat" if found and attempt == 1 else "alarm" if found or not judged else "continue"
                seen = judged, ua.Variant(kinds, ua.VariantType.String), ua.Variant(boxes, ua.VariantType.Double), b"", b""
                print(f"Layer {layer} after {phase}: {action}", *kinds, flush=True)
                await call("Report", build, layer, phase, attempt, action, ", ".join(sorted(set(kinds))), *seen)
            elif state in ("completed", "stopped", "crashed"):
                return
            else:
                with unless_no_frame:
                    await call("NextFrame", last, 2000, 1)

while True:
    try:
        sys.exit(asyncio.run(watch(sys.argv[1])))
    except (OSError, asyncio.TimeoutError, ua.UaError) as error:
        print(f"{error!r}. Trying again.", file=sys.stderr)
        time.sleep(0.5)
