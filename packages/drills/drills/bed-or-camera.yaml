title: Bed or camera?
brief: >-
  Eight frames. A bad picture does not mean a bad build. Tell the faults of the camera from those of the powder.
questions: 8
layers: [10, 60]
cases:
  - faults: [{ kind: short-feed, forLayers: 2 }]
  - faults: [{ kind: hopping, heightUm: 60 }]
  - faults: [{ kind: spatter, sizeMm: 25 }]
  - faults: [{ kind: fogging-window, strength: 0.9, growthLayers: 1 }]
  - faults: [{ kind: lost-focus, blurMm: 1.2 }]
  - faults: [{ kind: dead-lamp, strength: 0.8 }]
  - faults: [{ kind: recoater-in-view }]
  - faults: []
