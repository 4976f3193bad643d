# Nothing goes wrong: a solid, a thin tube, a supported bracket and a raised ball. Any finding is a false one.
name: healthy
seed: 1
machine: eos-m290
layerUm: 40
parts:
  - { id: 1, name: Block, at: [70, 75], rotateDeg: 20, shape: box, sizeMm: [45, 30, 12] }
  - { id: 2, name: Tube, at: [175, 80], shape: cylinder, diameterMm: 40, wallMm: 1.5, heightMm: 12 }
  - id: 3
    name: Bracket
    at: [80, 170]
    shape: profile
    pointsMm: [[0, 0], [14, 0], [14, 6], [44, 6], [44, 12], [0, 12]]
    depthMm: 18
  - { id: 4, name: Ball, at: [175, 170], raiseMm: 2, shape: sphere, diameterMm: 10 }
