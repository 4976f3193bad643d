# yaml-language-server: $schema=../../../schema/campaign.schema.json
# The sweeps of `standard`, with enough builds to show 10,000 healthy layers and a90/95 on jsj100.
name: full
sweeps:
  - name: healthy
    builds: 64
    layers: 150
    noise: { from: 1, to: 2.5 }
    layerUm: [30, 40, 60]
  - { name: healthy jsj100, builds: 8, layers: 60, machine: jsj100 }

  - name: debris
    builds: 24
    layers: 12
    noise: { from: 1, to: 2.5 }
    faults: [{ kind: debris, count: 7, sizeMm: { from: 0.5, to: 4 } }]
  - name: streak
    builds: 24
    layers: 20
    noise: { from: 1, to: 2.5 }
    faults: [{ kind: streak, count: 5, widthMm: { from: 0.3, to: 3 }, heightUm: { from: 10, to: 110 } }]
  - name: hopping
    builds: 24
    layers: 17
    faults:
      - kind: hopping
        count: 3
        forLayers: 2
        lengthMm: { from: 2, to: 50 }
        periodMm: { from: 3, to: 6 }
        heightUm: { from: 15, to: 60 }
  - name: short-feed
    builds: 24
    layers: 17
    oneOf:
      - { kind: short-feed, count: 3, forLayers: 1, dose: { from: 0.6, to: 0.97 }, widthMm: { from: 3, to: 60 } }
      - { kind: short-feed, forLayers: 8, dose: { from: 0.15, to: 0.9 } }
  - name: spatter
    builds: 24
    layers: 17
    faults: [{ kind: spatter, count: 2, sizeMm: { from: 3, to: 25 }, strength: { from: 0.35, to: 1 } }]
  - name: drift
    builds: 24
    layers: 24
    faults: [{ kind: drift, mmPerLayer: { from: 0.06, to: 0.6 } }]
  - name: warp
    builds: 64
    layers: 56
    faults: [{ kind: warp, umPerLayer: { from: 7, to: 30 }, sizeMm: { from: 5, to: 14 } }]

  - name: debris jsj100
    builds: 16
    layers: 15
    machine: jsj100
    look: stock
    faults: [{ kind: debris, count: 10, sizeMm: { from: 0.27, to: 1 } }]
  - name: streak jsj100
    builds: 16
    layers: 17
    machine: jsj100
    look: stock
    faults: [{ kind: streak, count: 10, widthMm: { from: 0.15, to: 1 } }]

  - name: camera
    builds: 24
    layers: 20
    oneOf:
      - { kind: dead-lamp, forLayers: 8 }
      - { kind: fogging-window, forLayers: 12 }
      - { kind: lost-focus, forLayers: 8 }
      - { kind: bumped-mount, fromLayer: 8 }
      - { kind: recoater-in-view }
      - { kind: frozen-frame }
  - name: link
    builds: 16
    layers: 14
    faults: [{ kind: streak }]
    link: [{ kind: random, count: 3, maxSeconds: 0.5 }]

pass:
  - { measure: withinTwoLayers, min: 0.95 }
  - { measure: incidentPrecision, min: 0.9 }
  - { measure: warnedFiveAhead, min: 0.95, leastTrials: 50 }
  - { measure: falsePausesPer1000, max: 0, sweeps: [healthy, healthy jsj100], leastTrials: 10000 }
  - { measure: falseAlarmsPer1000, below: 1, sweeps: [healthy, healthy jsj100], leastTrials: 10000 }
  - { measure: a9095Mm, kind: debris, max: 0.5, sweeps: debris jsj100 }
  - { measure: a9095Mm, kind: streak, max: 0.5, sweeps: streak jsj100 }
