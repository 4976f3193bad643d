"""The printer's handshake on an asyncua server, as fast as that allows. Usage: server.py PIXELS REFERENCE WIDTH HEIGHT

Its methods are coroutines, which spares a thread; they return variants that are made once where they can be; chunks
are as large as the client takes; the loop is uvloop's and the checksum zlib-ng's; and neither logging nor the garbage
collector runs. bench/opcua.ts also tunes its allocator.
"""
import asyncio, gc, logging, sys
from pathlib import Path

import uvloop
from asyncua import Server, ua
from zlib_ng import zlib_ng

pixels, reference = (Path(name).read_bytes() for name in sys.argv[1:3])
u32 = lambda value: ua.Variant(int(value), ua.VariantType.UInt32)
BUILD, ONE, PHASES = ua.Variant("bench"), u32(1), [ua.Variant("exposure"), ua.Variant("recoat")]
PICTURE = [*map(u32, sys.argv[3:5]), ua.Variant("grey"), ua.Variant(pixels), ua.Variant(reference)]
SIZES = [u32(len(pixels)), u32(len(reference))]
sequence = 1


async def next_frame(parent, after, wait_ms, max_bytes):
    if after.Value >= sequence:
        return ua.StatusCode(ua.StatusCodes.BadNoData)
    moment = [BUILD, u32((sequence + 1) // 2), PHASES[sequence % 2], ONE]
    return [u32(sequence), *moment, ONE, ONE, *PICTURE, *SIZES, u32(zlib_ng.crc32(pixels))]


async def verdict(parent, build, layer, phase, attempt, action, reason):
    global sequence
    if (layer.Value, phase.Value) != ((sequence + 1) // 2, PHASES[sequence % 2].Value):
        return ua.StatusCode(ua.StatusCodes.BadSequenceNumberInvalid)
    sequence += 1
    return []


async def main():
    server = Server()
    await server.init()
    server.set_endpoint("opc.tcp://127.0.0.1:0")
    server.set_security_policy([ua.SecurityPolicyType.NoSecurity])
    server.disable_clock()
    server.limits.max_recv_buffer = server.limits.max_send_buffer = 2**24
    ns = await server.register_namespace("urn:bedtwin:printer")
    monitor = await server.nodes.objects.add_object(ua.NodeId("Monitor", ns), "Monitor")
    for name, method in [("NextFrame", next_frame), ("Verdict", verdict)]:
        await monitor.add_method(ua.NodeId(f"Monitor.{name}", ns), name, method, [], [])
    async with server:
        gc.disable()
        print(f"opc.tcp://127.0.0.1:{server.bserver.port}", flush=True)
        await asyncio.to_thread(sys.stdin.read)


logging.disable()
uvloop.run(main())
