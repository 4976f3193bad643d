title: Night shift
brief: The test. Any fault from the other drills may come, or a fault of the camera, or none.
secondsPerLayer: 3
cases:
  - lesson: A dark, glinting edge after a recoat is a part that has lifted. Exclude it before it reaches the blade.
    faults: [{ kind: warp, umPerLayer: 11, sizeMm: 16 }]
  - lesson: A part was lifting while the window fogged. A poor picture is a reason to look harder, not to stop.
    faults:
      - { kind: warp, umPerLayer: 11, sizeMm: 16 }
      - { kind: fogging-window, strength: 0.5, growthLayers: 10 }
  - lesson: A line along the stroke, in every layer, is a nick in the blade. Where it crosses a part, replace the blade at once.
    faults: [{ kind: streak, widthMm: 1.6 }]
  - lesson: The powder ran out before the end of the stroke. Raise the dose before the bare edge reaches a part.
    faults:
      - { kind: short-feed, dose: 0.97, forLayers: 6 }
      - { kind: short-feed, dose: 0.77, afterLayers: 6 }
  - lesson: One part left its outline while the others kept to theirs. It was scrap, and only wasted laser time.
    faults: [{ kind: drift, mmPerLayer: 0.25 }]
  - lesson: Ripples over the whole bed that a new blade does not remove spoil every part. An abort saves what is left.
    faults: [{ kind: hopping, atMm: 4, lengthMm: 156, heightUm: 60 }]
  - lesson: Every part left its outline at once and by as much, so the camera had been knocked. The build was fine.
    faults: [{ kind: bumped-mount, shiftMm: 3 }]
  - lesson: The camera's window was dirty, and the build was fine.
    faults: [{ kind: fogging-window, strength: 0.85, growthLayers: 12 }]
  - lesson: Nothing was wrong, and stopping would have been the mistake.
