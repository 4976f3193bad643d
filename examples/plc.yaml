# yaml-language-server: $schema=../schema/node-map.schema.json
# bedtwin monitor opc.tcp://127.0.0.1:4840 --node-map plc.yaml
machine: line-7
namespace: urn:example:plc
job: s="DB10"."Order"
layer: s="DB10"."Slice"
countsFrom: 0
layerCount: s="DB10"."Slices"
phase: { node: s="DB10"."Step", recoat: 20, exposure: 40 }
state: { node: s="DB10"."Mode", paused: HOLD, completed: DONE, stopped: [ABORT, FAULT] }
frames: { node: s="DB10"."Image" }
verdict:
  alarm: { write: s="DB10"."Message", value: $reason }
  recoat: { write: s="DB10"."Again" }
  pause: { call: i=7001, with: [12, $reason] }
  done: { write: s="DB10"."Seen", value: $layer }
