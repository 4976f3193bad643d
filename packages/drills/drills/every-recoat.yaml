title: Check every recoat
brief: Powder has caked on the recoater. Look at each layer before the laser does.
secondsPerLayer: 3
cases:
  - lesson: &lesson >-
      Nothing melts under a lump. Another stroke sweeps it away, but only before the layer is exposed. A part survives
      two such layers, but not three.
    faults:
      - { kind: debris, sizeMm: 5 }
      - { kind: debris, sizeMm: 4, afterLayers: 6 }
      - { kind: debris, sizeMm: 6, afterLayers: 10 }
      - { kind: debris, sizeMm: 4, afterLayers: 19 }
  - lesson: *lesson
    faults:
      - { kind: debris, sizeMm: 4 }
      - { kind: debris, sizeMm: 6, afterLayers: 3 }
      - { kind: debris, sizeMm: 4, afterLayers: 12 }
      - { kind: debris, sizeMm: 5, afterLayers: 17 }
