title: The far edge
brief: The powder hopper was refilled an hour ago, from a new batch. Keep an eye on the whole stroke, to its very end.
cases:
  - lesson: >-
      A short feed starts where the stroke ends, and creeps back towards the parts. A recoat fixes one layer. Only a
      higher dose fixes the layers after it.
    faults:
      - { kind: short-feed, dose: 0.97, forLayers: 7 }
      - { kind: short-feed, dose: 0.77, afterLayers: 7 }
  - lesson: >-
      The feeder was blocked over part of its width, so the powder ran out early in that band. A higher dose pushes
      enough through.
    faults:
      - { kind: short-feed, dose: 0.97, atMm: 115, widthMm: 70, forLayers: 6 }
      - { kind: short-feed, dose: 0.77, atMm: 115, widthMm: 70, afterLayers: 6 }
  - lesson: >-
      The feeder was blocked over part of its width, so the powder ran out early in that band. A higher dose pushes
      enough through.
    faults:
      - { kind: short-feed, dose: 0.97, atMm: 45, widthMm: 70, forLayers: 6 }
      - { kind: short-feed, dose: 0.77, atMm: 45, widthMm: 70, afterLayers: 6 }
