"""A monitor that holds each fresh layer of powder against the first.
pip install asyncua opencv-python-headless; python monitor.py opc.tcp://127.0.0.1:4840"""
import asyncio, sys
import cv2, numpy as np
from asyncua import Client, ua

u32 = lambda value: ua.Variant(value, ua.VariantType.UInt32)

def bed_of(pixels, form, width, height, corners):
    """The bed from above, 250 cells a side with the front row first, in units of its usual brightness."""
    raw = np.frombuffer(pixels, "<u2" if form in ("grey12", "grey16") else "u1")
    image = raw.reshape(height, width) if form.startswith("grey") else cv2.imdecode(raw, 0)
    square = np.float32([[0, 1000], [1000, 1000], [1000, 0], [0, 0]])
    view = cv2.getPerspectiveTransform(np.float32(corners).reshape(4, 2), square)
    bed = cv2.resize(cv2.warpPerspective(np.float32(image), view, (1000, 1000)), (250, 250), interpolation=cv2.INTER_AREA)
    return (bed + 1) / np.median(bed + 1)

def findings_in(change, cell_mm):
    """Each patch that has changed, named by its shape, with its box in bed millimetres."""
    patches = cv2.dilate(np.uint8(np.pad(change[3:-3, 3:-3] > 0.12, 3)), np.ones((5, 5)))
    for x, y, w, h, cells in cv2.connectedComponentsWithStats(patches)[2][1:].tolist():
        kind = "streak" if max(w, h) > 4 * min(w, h) else "short-feed" if cells > 500 else "debris"
        if cells > 45:
            yield kind, [x * cell_mm, y * cell_mm, (x + w) * cell_mm, (y + h) * cell_mm]

async def main(address):
    async with Client(address, timeout=30) as client:
        ns = await client.get_namespace_index("urn:bedtwin:printer")
        node = lambda name: client.get_node(ua.NodeId(name, ns))
        call = lambda name, *inputs: node("Monitor").call_method(node(f"Monitor.{name}"), *inputs)
        corners, px, mm = await client.read_values(map(node, ["Calibration.Corners", "Job.GridWidth", "Job.MmPerPx"]))
        after, clean, spoiled = (await call("Join", False))[0], None, 0
        while True:
            try:
                frame = await call("NextFrame", u32(after), u32(2000), u32(0))
            except ua.uaerrors.BadNoData:
                continue
            except ua.uaerrors.BadInvalidState:
                return print("The build has ended.")
            after, build, layer, phase, attempt, lamp, lamps, width, height, form, pixels = frame[:11]
            if lamp < lamps:
                continue
            found = []
            if phase == "recoat":
                bed = bed_of(pixels, form, width, height, corners)
                clean = bed if clean is None else clean
                found = list(findings_in(abs(bed / clean - 1), px * mm / 250))
                spoiled = spoiled + 1 if found else 0
            action = "continue" if not found else "pause" if spoiled > 5 else "recoat" if attempt == 1 else "alarm"
            kinds, boxes = [kind for kind, _ in found], [side for _, box in found for side in box]
            reason = ", ".join(sorted(set(kinds)))
            print(f"Layer {layer} after {phase}: {action} {reason}".strip(), flush=True)
            seen = True, ua.Variant(kinds, ua.VariantType.String), ua.Variant(boxes, ua.VariantType.Double), b"", b""
            await call("Report", build, u32(layer), phase, u32(attempt), action, reason, *seen)

asyncio.run(main(sys.argv[1]))
