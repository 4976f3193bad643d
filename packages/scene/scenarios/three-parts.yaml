# The build in "Powder Bed Monitoring Using Semantic Image Segmentation", with geometry of our own. No fault is
# scripted: thin part 6 warps until the blade hits it, and the impeller distorts the double cone around it.
name: three-parts
seed: 1
machine: eos-m290
layerUm: 30
parts:
  - id: 2
    name: Double cone
    at: [180, 70]
    raiseMm: 5
    supports: base
    energy: 1.3
    shape: group
    bodies:
      - { shape: cylinder, diameterMm: 52, topDiameterMm: 46, wallMm: 1.2, heightMm: 98.77 }
      - { shape: cylinder, diameterMm: 22, topDiameterMm: 14, wallMm: 2, heightMm: 98.77 }
      - { shape: prism, pointsMm: [[9, -1], [24.6, -1], [24.6, 1], [9, 1]], heightMm: 66, twistDeg: 190, topScale: 0.915, offsetMm: [0, 0, 25] }
      - { shape: prism, pointsMm: [[9, -1], [24.6, -1], [24.6, 1], [9, 1]], heightMm: 66, twistDeg: 190, topScale: 0.915, offsetMm: [0, 0, 25], rotateDeg: 120 }
      - { shape: prism, pointsMm: [[9, -1], [24.6, -1], [24.6, 1], [9, 1]], heightMm: 66, twistDeg: 190, topScale: 0.915, offsetMm: [0, 0, 25], rotateDeg: 240 }
  - id: 4
    name: Wedge
    at: [70, 40]
    raiseMm: 5
    shape: prism
    pointsMm: [[-15, 3], [-4, 11], [14, 0], [11, -11], [-2, -10]]
    heightMm: 60
    topScale: 0.6
  - { id: 6, name: Thin blade, at: [70, 165], rotateDeg: 25, raiseMm: 5, shape: box, sizeMm: [40, 1.2, 50] }
actions:
  - { layer: 842, action: exclude-part, part: 6 }
  - { layer: 850, action: replace-blade }
