title: Save the plate
brief: Six parts share this plate, and one of them is new to the shop. Bring home as many as you can.
layers: [271, 320]
secondsPerLayer: 2
cases:
  - lesson: &lesson >-
      Bright metal after a recoat is a part that has lifted. It rises until it nicks the blade, and then jams it.
      Excluding that part early gives up one to save five; an abort gives up all six.
    faults: [{ kind: warp, umPerLayer: 8, sizeMm: 14 }]
  - lesson: *lesson
    faults: [{ kind: warp, umPerLayer: 11, sizeMm: 18 }]
