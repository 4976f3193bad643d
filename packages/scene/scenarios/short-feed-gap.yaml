# The second build in the online-monitoring paper, with geometry of our own: the powder runs out on the right in
# layers 648 to 657 of 1,402, which leaves a gap in the part there.
name: short-feed-gap
seed: 1
machine: jsj100
layerUm: 30
parts:
  - id: 1
    name: Housing
    at: [140, 125]
    shape: group
    bodies:
      - { shape: box, sizeMm: [92, 10, 42.06] }
      - { shape: cylinder, diameterMm: 44, wallMm: 6, heightMm: 42.06, offsetMm: [-64, 0, 0] }
      - { shape: cylinder, diameterMm: 44, wallMm: 6, heightMm: 42.06, offsetMm: [64, 0, 0] }
  - { id: 2, name: Witness, at: [60, 60], shape: cylinder, diameterMm: 14, heightMm: 42.06 }
faults:
  - { kind: short-feed, layers: [648, 657], dose: 0.86 }
# In the paper the next layer is whole again, so one large dose fills the hollow.
actions:
  - { layer: 657, phase: exposure, action: set-dose, dose: 5 }
  - { layer: 658, action: set-dose, dose: 2 }
