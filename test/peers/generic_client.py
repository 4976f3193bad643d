"""Uses a secured printer as a generic OPC UA program would: by browsing, with no knowledge of bedtwin's ids.

Arguments: the address and a folder for its certificate. It prints a line of JSON after each stage, and waits for a
line of input after the first, in which it is not yet trusted.
"""
import asyncio, json, logging, os, sys, zlib
from pathlib import Path
from asyncua import Client, ua
from asyncua.crypto.cert_gen import setup_self_signed_certificate
from asyncua.crypto.security_policies import SecurityPolicyBasic256Sha256
from cryptography.x509.oid import ExtendedKeyUsageOID

URI = "urn:example:browser"
logging.disable(logging.CRITICAL)
address, folder = sys.argv[1], Path(sys.argv[2])
key, certificate = folder / "key.pem", folder / "certificate.der"


async def client_of(user):
    client = Client(address, timeout=60, watchdog_intervall=60)
    client.application_uri = URI
    await client.set_security(SecurityPolicyBasic256Sha256, str(certificate), str(key))
    client.set_user(user)
    client.set_password(os.environ["PASSWORD"])
    return client


async def below(node, *names):
    for name in names:
        found, *_ = [each for each in await node.get_children_descriptions() if each.BrowseName.Name == name]
        node = type(node)(node.session, found.NodeId)
    return node


async def call(holder, name, *inputs):
    typed = [ua.Variant(each, ua.VariantType.UInt32) if type(each) is int else each for each in inputs]
    return await holder.call_method(await below(holder, name), *typed)


async def operate(client):
    await client.load_data_type_definitions()
    [machine] = await (await below(client.nodes.objects, "Machines")).get_children()
    value = lambda *names: read(machine, names)
    events = asyncio.Queue()
    subscription = await client.create_subscription(50, type("Handler", (), {"event_notification": events.put_nowait}))
    await subscription.subscribe_alarms_and_conditions(machine, ua.ObjectIds.AlarmConditionType)

    monitor = await below(machine, "Printer", "Monitor")
    after, _ = await call(monitor, "Join", False)
    for action in ("continue", "pause"):
        after, *moment, _, _, _, _, _, pixels, _, size, _, crc = await call(monitor, "NextFrame", after, 10_000, 20_000)
        while len(pixels) < size:
            pixels += await call(monitor, "ReadChunk", after, "Pixels", len(pixels), 20_000)
        assert zlib.crc32(pixels) == crc
        await call(monitor, "Verdict", *moment, action, "Look at part 1.")

    event = await events.get()
    acknowledge = ua.NodeId(ua.ObjectIds.AcknowledgeableConditionType_Acknowledge)
    await client.get_node(event.NodeId).call_method(acknowledge, event.EventId, ua.LocalizedText("Seen."))
    await client.get_node(ua.ObjectIds.ConditionType).call_method(
        ua.NodeId(ua.ObjectIds.ConditionType_ConditionRefresh), ua.Variant(subscription.subscription_id, ua.VariantType.UInt32))
    while (await events.get()).EventType != ua.NodeId(ua.ObjectIds.RefreshEndEventType):
        pass
    states = await (await below(machine, "Printer", "Status", "State")).read_raw_history()
    past_events = await machine.read_event_history(evtypes=ua.ObjectIds.AlarmConditionType)
    results = await below(machine, "MachineryBuildingBlocks", "JobManagement", "JobOrderResults")
    response, status = await call(results, "RequestJobResponseByJobOrderID", moment[0])
    return {
        "type": (await client.get_node(await machine.read_type_definition()).read_browse_name()).Name,
        "technology": await value("Identification", "AMTechnologyIdentifier"),
        "state": (await value("Production", "ActiveProgram", "State", "CurrentState")).Text,
        "currentLayer": [status, response.JobResponseData[0].Value.Value[0].CurrentLayer],
        "torqueUnit": (await value("Monitoring", "Health", "RecoaterTorque", "AnalogSignal", "EngineeringUnits")).DisplayName.Text,
        "pastStates": [each.Value.Value for each in states],
        "pastEvents": [each.ConditionName for each in past_events],
        "frameBytes": len(pixels),
        "alarm": [event.ConditionName, event.Message.Text, await value("Notification", "Messages", event.ConditionName, "AckedState", "Id")],
    }


async def read(node, names):
    return await (await below(node, *names)).read_value()


async def attempt(user, client_is_trusted=True):
    try:
        async with await client_of(user) as client:
            result = await operate(client)
    except ua.UaStatusCodeError as error:
        result = type(error).__name__
    except AssertionError:
        if client_is_trusted:
            raise
        # This is all that asyncua makes of a refused channel.
        result = "no channel"
    print(json.dumps(result), flush=True)


async def main():
    await setup_self_signed_certificate(key, certificate, URI, "localhost", [ExtendedKeyUsageOID.CLIENT_AUTH], {"commonName": "browser"})
    await attempt("ann", client_is_trusted=False)
    input()
    for user in ("nobody", "oscar", "ann"):
        await attempt(user)


asyncio.run(main())
