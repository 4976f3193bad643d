# The scenario of every drill that has no parts of its own. The bed is small, so that a screen shows it pixel for pixel.
name: training-plate
machine:
  name: trainer-160
  bedMm: [160, 160, 200]
  gridPx: 480
  recoater: { direction: +x }
  gasFlow: -y
  camera:
    widthPx: 640
    heightPx: 576
    corners: [[74, 36], [566, 34], [600, 540], [42, 542]]
    distortion: 0.01
  look:
    light: { lamps: [{ azimuthDeg: -40, elevationDeg: 28, falloff: 0.06 }] }
    powder: { furrow: 0.16, stale: 0.86 }
    chamber: { dirt: 0 }
layerUm: 60
parts:
  - id: 1
    name: Link
    at: [46, 128]
    rotateDeg: 12
    shape: group
    bodies:
      - { shape: box, sizeMm: [30, 9, 24] }
      - { shape: cylinder, diameterMm: 20, wallMm: 6, heightMm: 24, offsetMm: [-21, 0, 0] }
      - { shape: cylinder, diameterMm: 16, wallMm: 5, heightMm: 24, offsetMm: [20, 0, 0] }
  - { id: 2, name: Nozzle, at: [118, 124], shape: cylinder, diameterMm: 40, topDiameterMm: 32, wallMm: 6, heightMm: 24 }
  - id: 3
    name: Bracket
    at: [38, 80]
    shape: prism
    pointsMm: [[0, 0], [36, 0], [36, 10], [11, 10], [11, 30], [0, 30]]
    heightMm: 24
  - id: 4
    name: Vane
    at: [108, 78]
    rotateDeg: -10
    shape: prism
    pointsMm: [[-24, 0], [-20, 6], [-8, 9], [8, 7], [26, 0], [8, -2], [-8, -4], [-20, -4]]
    heightMm: 24
    twistDeg: 14
  - { id: 5, name: Block, at: [56, 32], rotateDeg: 20, shape: box, sizeMm: [30, 18, 24] }
  - id: 6
    name: Nut
    at: [122, 36]
    shape: prism
    pointsMm: [[14, 0], [7, 12], [-7, 12], [-14, 0], [-7, -12], [7, -12]]
    heightMm: 24
