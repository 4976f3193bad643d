# The proof of concept in "Powder Bed Monitoring Using Semantic Image Segmentation": one triangle, which moves
# away from its reference by a pixel in each of 100 layers.
name: triangle
seed: 1
machine: eos-m290
layerUm: 30
parts:
  - { id: 1, name: Triangle, at: [105, 125], shape: prism, pointsMm: [[0, 0], [60, 0], [30, 52]], heightMm: 3 }
faults:
  - { kind: drift, part: 1, fromLayer: 2, mmPerLayer: 0.3333333, towardsDeg: 0 }
