# The first build in the online-monitoring paper, with geometry of our own: a part lifts, tears the blade's lip,
# jolts the recoater and stops it at layer 59.
name: super-elevation-stop
seed: 1
machine: jsj100
layerUm: 30
parts:
  - { id: 1, name: Plate, at: [110, 125], shape: box, sizeMm: [70, 36, 10] }
  - { id: 2, name: Boss, at: [190, 125], shape: cylinder, diameterMm: 30, heightMm: 10 }
  - { id: 3, name: Ring, at: [110, 190], shape: cylinder, diameterMm: 36, wallMm: 5, heightMm: 10 }
faults:
  - { kind: warp, part: 1, layers: [25, 54], umPerLayer: 1.1, towardsDeg: 20, sizeMm: 25 }
  - { kind: warp, part: 1, fromLayer: 55, umPerLayer: 135, towardsDeg: 20, sizeMm: 25 }
