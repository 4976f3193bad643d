# What a monitor has to do. Raise `builds` and add sweeps as yours gets better.
sweeps:
  - { name: healthy, builds: 2, layers: 12, look: [stock, dim] }
  - name: plain
    builds: 2
    layers: 10
    look: stock
    oneOf:
      - { kind: debris, count: 2, sizeMm: 8 }
      - { kind: streak, widthMm: 3, heightUm: -60 }
  - name: small-lumps
    builds: 2
    layers: 10
    look: stock
    faults: [{ kind: debris, count: 3, sizeMm: 1.5 }]
pass:
  - { measure: falseAlarmsPer1000, max: 0, sweeps: healthy }
  - { measure: withinTwoLayers, min: 0.9, sweeps: plain }
  - { measure: withinTwoLayers, min: 0.8, sweeps: small-lumps }
