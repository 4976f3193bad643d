# `bedtwin drill --check` plays each case of this file, and shows whether it teaches what its lesson says.
title: Your part
brief: This plate is one of our own jobs. Anything may go wrong with it, or nothing. Finish as many parts as you can.
machine: eos-m290 # or a profile from `bedtwin fit`
layerUm: 60
parts: []
layers: [2, 41] # the first and the last that the trainee sees

# Each attempt draws one case, the layer in which it starts, and the part that it is aimed at.
cases:
  - lesson: A dark, glinting edge after a recoat is a part that has lifted. Stop melting it before it reaches the blade.
    faults: [{ kind: warp, umPerLayer: 11 }]
  - lesson: A line along the stroke, in every layer, is a nick in the blade. Where it crosses a part, replace the blade at once.
    faults: [{ kind: streak, widthMm: 1.6 }]
  - lesson: The powder ran out before the end of the stroke. Raise the dose before the bare edge reaches a part.
    faults:
      - { kind: short-feed, dose: 0.97, forLayers: 6 }
      - { kind: short-feed, dose: 0.45, afterLayers: 6 }
  - lesson: Nothing melts under a lump. Another stroke sweeps it away, but only before the layer is exposed.
    faults:
      - { kind: debris, sizeMm: 5 }
      - { kind: debris, sizeMm: 4, afterLayers: 5 }
      - { kind: debris, sizeMm: 6, afterLayers: 11 }
      - { kind: debris, sizeMm: 5, afterLayers: 18 }
  - lesson: The camera's window was dirty, and the build was fine.
    faults: [{ kind: fogging-window, strength: 0.85, growthLayers: 12 }]
  - lesson: Nothing was wrong, and stopping would have been the mistake.
