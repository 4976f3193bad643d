# What a monitor has to do. Raise `builds`, and add sweeps of other faults, as yours gets better.
name: starter
sweeps:
  - { name: healthy, builds: 2, layers: 12, look: [stock, dim] }
  - name: large-lumps
    builds: 1
    layers: 10
    look: stock
    faults: [{ kind: debris, count: 3, sizeMm: 8 }]
  - name: small-lumps
    builds: 2
    layers: 10
    look: stock
    faults: [{ kind: debris, count: 3, sizeMm: 1.5 }]
pass:
  - { measure: falseAlarmsPer1000, max: 0, sweeps: healthy }
  - { measure: withinTwoLayers, min: 0.9, sweeps: large-lumps }
  - { measure: withinTwoLayers, min: 0.8, sweeps: small-lumps }
