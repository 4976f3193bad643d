title: A line in the powder
brief: The blade has done three builds already. Changing it stops the machine for half an hour, so wait for a reason.
secondsPerLayer: 3
cases:
  - lesson: &lesson >-
      A nick in the blade draws the same line in every stroke, and a recoat only draws it again. Where it crosses a
      part there are three layers in which to act, so pause first and think afterwards.
    faults: [{ kind: streak, widthMm: 1.4 }]
  - lesson: *lesson
    faults: [{ kind: streak, widthMm: 2.2, heightUm: -70 }]
