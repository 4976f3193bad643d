# The build in "Powder Bed Monitoring Using Semantic Image Segmentation", with geometry of our own. No fault is
# scripted: the blade's drag bends thin part 6 until it is hit, and the impeller distorts the double cone around it.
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
    energy: 1.45
    shape: group
    bodies:
      - { shape: cylinder, diameterMm: 52, topDiameterMm: 46, wallMm: 1.2, heightMm: 98.77 }
      - { shape: cylinder, diameterMm: 22, topDiameterMm: 14, wallMm: 2, heightMm: 98.77 }
      # Gussets grow out of the inner cone, and carry the screwed blades that join the cones from 30 to 96 mm.
      - { shape: profile, pointsMm: &gusset [[9.5, 0], [24.6, 25], [9, 25]], depthMm: 2 }
      - { shape: profile, pointsMm: *gusset, depthMm: 2, rotateDeg: 60 }
      - { shape: profile, pointsMm: *gusset, depthMm: 2, rotateDeg: 120 }
      - { shape: profile, pointsMm: *gusset, depthMm: 2, rotateDeg: 180 }
      - { shape: profile, pointsMm: *gusset, depthMm: 2, rotateDeg: 240 }
      - { shape: profile, pointsMm: *gusset, depthMm: 2, rotateDeg: 300 }
      - &blade
        shape: prism
        pointsMm: [[9, -1], [24.6, -1], [24.6, 1], [9, 1]]
        heightMm: 66
        twistDeg: 140
        topScale: 0.915
        offsetMm: [0, 0, 25]
      - { <<: *blade, rotateDeg: 60 }
      - { <<: *blade, rotateDeg: 120 }
      - { <<: *blade, rotateDeg: 180 }
      - { <<: *blade, rotateDeg: 240 }
      - { <<: *blade, rotateDeg: 300 }
  - id: 4
    name: Wedge
    at: [70, 40]
    raiseMm: 5
    shape: prism
    pointsMm: [[-15, 3], [-4, 11], [14, 0], [11, -11], [-2, -10]]
    heightMm: 60
    topScale: 0.6
  - { id: 6, name: Thin blade, at: [70, 165], rotateDeg: 15.3, raiseMm: 5, shape: box, sizeMm: [40, 1, 50] }
actions:
  - { layer: 842, action: exclude-part, part: 6 }
  - { layer: 850, action: replace-blade }
