title: Against the plan
brief: These parts have tight tolerances. Compare what is melted with the outline of the plan.
secondsPerLayer: 2
cases:
  - lesson: &lesson >-
      One part left its outline while the others kept to theirs, so the camera had not moved. That part was scrap, and
      excluding it saved its share of the laser's time.
    faults: [{ kind: drift, mmPerLayer: 0.2 }]
  - lesson: *lesson
    faults: [{ kind: drift, mmPerLayer: 0.3 }]
