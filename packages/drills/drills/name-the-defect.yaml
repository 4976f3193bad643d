title: Name the defect
brief: Ten frames, each from a different build. Say what each one shows. Some show nothing wrong.
questions: 10
layers: [10, 60]
cases:
  - faults: [{ kind: warp, umPerLayer: 7, sizeMm: 18 }]
  - faults: [{ kind: streak, widthMm: 1.4 }]
  - faults: [{ kind: hopping, heightUm: 60 }]
  - faults: [{ kind: short-feed, forLayers: 2 }]
  - faults: [{ kind: debris, sizeMm: 4 }]
  - faults: [{ kind: spatter }]
  - faults: [{ kind: drift, mmPerLayer: 0.15 }]
  - faults: []
