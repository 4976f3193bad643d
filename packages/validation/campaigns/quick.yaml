# yaml-language-server: $schema=../../../schema/campaign.schema.json
# A check for CI: plain faults of each kind, which any working monitor finds. It is too small to prove more.
name: quick
sweeps:
  - { name: healthy, builds: 2, layers: 30, look: [stock, dim] }
  - name: faults
    builds: 6
    layers: 12
    look: [stock, bright, coarse-powder]
    oneOf:
      - { kind: debris, count: 3, sizeMm: { from: 1.5, to: 6 } }
      - { kind: streak, count: 2, widthMm: { from: 0.8, to: 3 } }
      - { kind: hopping }
      - { kind: short-feed }
      - { kind: spatter }
      - { kind: drift, fromLayer: 4, mmPerLayer: 0.6 }
  - name: warp
    builds: 2
    layers: 30
    look: stock
    faults: [{ kind: warp, fromLayer: 4, umPerLayer: { from: 14, to: 22 } }]
pass:
  - { measure: withinTwoLayers, min: 0.9, leastTrials: 10 }
  - { measure: incidentPrecision, min: 0.9 }
  - { measure: warnedFiveAhead, min: 1 }
  - { measure: falsePausesPer1000, max: 0 }
  - { measure: falseAlarmsPer1000, max: 0, sweeps: healthy }
