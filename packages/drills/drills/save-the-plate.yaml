title: Save the plate
brief: Six parts share this plate, and one of them has never been built before. Finish as many as you can.
layers: [271, 320]
secondsPerLayer: 2
cases:
  - lesson: &lesson >-
      A dark, glinting edge after a recoat is a part that has lifted. It rises until it nicks the blade, and then jams it.
      Excluding that part early gives up one part to save the others. An abort gives up all of them.
    faults: [{ kind: warp, umPerLayer: 8, sizeMm: 14 }]
  - lesson: *lesson
    faults: [{ kind: warp, umPerLayer: 11, sizeMm: 18 }]
