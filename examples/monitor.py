"""A monitor that holds each fresh layer of powder against the first one.

    pip install asyncua opencv-python-headless
    python monitor.py opc.tcp://127.0.0.1:4840
"""
import asyncio, sys
import cv2, numpy as np
from asyncua import Client, ua

def u32(value):
    return ua.Variant(value, ua.VariantType.UInt32)

def bed_of(pixels, form, width, height, corners):
    """The bed from above, 250 cells a side, in units of its usual brightness."""
    raw = np.frombuffer(pixels, "<u2" if form in ("grey12", "grey16") else "u1")
    image = raw.reshape(height, width) if form.startswith("grey") else cv2.imdecode(raw, 0)
    square = np.float32([[0, 0], [1000, 0], [1000, 1000], [0, 1000]])
    view = cv2.getPerspectiveTransform(np.float32(corners).reshape(4, 2), square)
    bed = cv2.warpPerspective(np.float32(image), view, (1000, 1000))
    bed = cv2.resize(bed, (250, 250), interpolation=cv2.INTER_AREA)[3:-3, 3:-3] + 1
    return bed / np.median(bed)

async def main(address):
    async with Client(address, timeout=30) as client:
        ns = await client.get_namespace_index("urn:bedtwin:printer")
        monitor = client.get_node(f"ns={ns};s=Monitor")
        call = lambda name, *inputs: monitor.call_method(ua.NodeId(f"Monitor.{name}", ns), *inputs)
        corners = await client.get_node(f"ns={ns};s=Calibration.Corners").read_value()
        after, clean, spoiled = await call("Join", False), None, 0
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
            action, reason = "continue", ""
            if phase == "recoat":
                bed = bed_of(pixels, form, width, height, corners)
                clean = bed if clean is None else clean
                share = np.mean(abs(bed / clean - 1) > 0.12)
                spoiled = spoiled + 1 if share > 0.0003 else 0
                if spoiled:
                    action = "pause" if spoiled > 5 else "recoat" if attempt == 1 else "alarm"
                    reason = f"{share:.2%} of the powder looks disturbed."
                    print(f"Layer {layer}, {action}: {reason}", flush=True)
            await call("Verdict", build, u32(layer), phase, u32(attempt), action, reason)

asyncio.run(main(sys.argv[1]))
