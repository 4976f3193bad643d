"""A machine in the style of a PLC, which shares no name, type or habit with a bedtwin printer.

It plays back FRAMES/LAYER-PHASE[-STROKE].png, and prints its address and then all that it is told, as JSON lines.
With --folder it writes the pictures there and waits for nobody. Without, it shows them in a node and waits for an
acknowledgement. Its operator resumes every pause.
"""
import argparse, asyncio, json, logging, socket
from pathlib import Path

import cv2
from asyncua import Server, ua, uamethod
from asyncua.crypto.cert_gen import setup_self_signed_certificate
from asyncua.crypto.permission_rules import User, UserRole
from cryptography.x509.oid import ExtendedKeyUsageOID

SPREADING, POWDER_SHOWN, MELTING, METAL_SHOWN = 10, 20, 30, 40
T = ua.VariantType

parser = argparse.ArgumentParser()
parser.add_argument("frames", type=Path)
parser.add_argument("--folder", type=Path)
parser.add_argument("--raw", action="store_true", help="bare 16-bit pixels in place of a PNG file")
parser.add_argument("--password", type=Path, help="a file; with it, only encrypted logins are let in")
options = parser.parse_args()


def tell(**event):
    print(json.dumps(event), flush=True)


class Users:
    def get_user(self, iserver, username=None, password=None, certificate=None):
        is_known = (username, password) == ("line7", options.password.read_text())
        return User(role=UserRole.User) if is_known else None


async def make_server():
    server = Server(user_manager=Users() if options.password else None)
    await server.init()
    server.set_endpoint("opc.tcp://127.0.0.1:0/plc")
    await server.set_application_uri("urn:example:server")
    if not options.password:
        server.set_security_policy([ua.SecurityPolicyType.NoSecurity])
        return server
    key, certificate = options.frames / "key.pem", options.frames / "certificate.der"
    uses = [ExtendedKeyUsageOID.SERVER_AUTH]
    await setup_self_signed_certificate(key, certificate, "urn:example:server", socket.gethostname(), uses, {})
    await server.load_certificate(certificate)
    await server.load_private_key(key)
    server.set_security_policy([ua.SecurityPolicyType.Basic256Sha256_SignAndEncrypt])
    server.set_identity_tokens([ua.UserNameIdentityToken])
    return server


async def main():
    server = await make_server()
    await server.register_namespace("urn:example:spare")
    ns = await server.register_namespace("urn:example:plc")
    block = await server.nodes.objects.add_object(ua.NodeId(1000, ns), "DB10")
    layer_count = max(int(file.name.split("-")[0]) for file in options.frames.glob("*.png"))
    nodes, types = {}, {}
    for name, value, kind in [
        ("Order", "A-4711", T.String),
        ("Slice", 0, T.Int16),
        ("Slices", layer_count, T.Int64),
        ("Step", 0, T.Byte),
        ("Mode", "RUN", T.String),
        ("Image", b"", T.ByteString),
        ("Columns", 0, T.UInt16),
        ("Hold", False, T.Boolean),
        ("Again", False, T.Boolean),
        ("Seen", -1, T.Int16),
        ("Message", "", T.String),
    ]:
        nodes[name] = await block.add_variable(ua.NodeId(f'"DB10"."{name}"', ns), name, value, kind)
        types[name] = kind
    for name in ("Hold", "Again", "Seen", "Message"):
        await nodes[name].set_writable()
    put = lambda name, value: nodes[name].write_value(ua.Variant(value, types[name]))

    async def taken(name, idle):
        value = await nodes[name].read_value()
        if value != idle:
            await put(name, idle)
        return value

    @uamethod
    async def halt(parent, code, text):
        tell(halt=code, text=text)
        await put("Hold", True)

    await block.add_method(ua.NodeId(7001, ns), "Halt", halt, [T.UInt16, T.String], [])

    async def show(layer, phase, step, stroke=1):
        file = options.frames / f"{layer}-{phase}{'' if stroke == 1 else f'-{stroke}'}.png"
        await put("Step", step)
        # The step comes first, as it may on a machine whose camera is another device.
        await asyncio.sleep(0.05)
        if options.folder:
            if file.exists():
                data = file.read_bytes()
                with open(options.folder / f"cam_{layer - 1:04}_{'AB'[phase == 'exposure']}.png", "wb") as out:
                    out.write(data[: len(data) // 2]), out.flush()
                    await asyncio.sleep(0.1)
                    out.write(data[len(data) // 2 :])
            await asyncio.sleep(0.2)
        else:
            if file.exists() and options.raw:
                pixels = cv2.imread(str(file), cv2.IMREAD_GRAYSCALE)
                await put("Columns", pixels.shape[1])
                await put("Image", (pixels.astype("<u2") * 257).tobytes())
            elif file.exists():
                await put("Image", file.read_bytes())
            while await taken("Seen", -1) != layer - 1:
                await asyncio.sleep(0.01)
        if message := await taken("Message", ""):
            tell(message=message, layer=layer)
        if await taken("Hold", False):
            tell(held=layer, phase=phase)
            await put("Mode", "HOLD")
            await asyncio.sleep(0.2)
            await put("Mode", "RUN")

    async def work(step):
        await put("Step", step)
        await asyncio.sleep(0.3)

    async with server:
        tell(address=f"opc.tcp://127.0.0.1:{server.bserver.port}/plc")
        await asyncio.to_thread(input)
        for layer in range(1, layer_count + 1):
            stroke = 0
            while stroke == 0 or await taken("Again", False):
                stroke += 1
                await put("Step", SPREADING)
                await put("Slice", layer - 1)
                await work(SPREADING)
                await show(layer, "recoat", POWDER_SHOWN, stroke)
            await work(MELTING)
            await show(layer, "exposure", METAL_SHOWN)
        await put("Mode", "DONE")
        await asyncio.to_thread(input)


logging.basicConfig(level=logging.CRITICAL)
asyncio.run(main())
