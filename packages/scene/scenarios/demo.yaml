# A lump and a short feed that the monitor has recoated, then a bracket that lifts until it pauses the printer.
name: demo
seed: 7
machine: eos-m290
layerUm: 60
parts:
  - id: 1
    name: Bracket
    at: [150, 92]
    shape: group
    bodies:
      - { shape: box, sizeMm: [58, 12, 18] }
      - { shape: cylinder, diameterMm: 26, wallMm: 7, heightMm: 18, offsetMm: [-38, 0, 0] }
      - { shape: cylinder, diameterMm: 20, wallMm: 6, heightMm: 18, offsetMm: [36, 0, 0] }
  - id: 2
    name: Impeller
    at: [160, 152]
    shape: group
    bodies:
      - { shape: cylinder, diameterMm: 24, topDiameterMm: 16, wallMm: 5, heightMm: 18 }
      - { shape: prism, pointsMm: [[5, -2], [27, -1.5], [27, 1.5], [5, 2]], heightMm: 18, twistDeg: 28 }
      - { shape: prism, pointsMm: [[5, -2], [27, -1.5], [27, 1.5], [5, 2]], heightMm: 18, twistDeg: 28, rotateDeg: 72 }
      - { shape: prism, pointsMm: [[5, -2], [27, -1.5], [27, 1.5], [5, 2]], heightMm: 18, twistDeg: 28, rotateDeg: 144 }
      - { shape: prism, pointsMm: [[5, -2], [27, -1.5], [27, 1.5], [5, 2]], heightMm: 18, twistDeg: 28, rotateDeg: 216 }
      - { shape: prism, pointsMm: [[5, -2], [27, -1.5], [27, 1.5], [5, 2]], heightMm: 18, twistDeg: 28, rotateDeg: 288 }
  - { id: 3, name: Nozzle, at: [88, 152], shape: cylinder, diameterMm: 46, topDiameterMm: 28, wallMm: 5, heightMm: 18 }
faults:
  - { kind: debris, layer: 24, at: [120, 122], sizeMm: 4 }
  - { kind: short-feed, layers: [48, 50], dose: 0.62 }
  - { kind: warp, part: 1, fromLayer: 80, umPerLayer: 7, towardsDeg: 0, sizeMm: 24 }
