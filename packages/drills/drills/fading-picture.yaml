title: A fading picture
brief: The build has been smoky all day. Decide what is happening to the parts, and what only to your view of them.
secondsPerLayer: 2
cases:
  - lesson: &lesson >-
      The camera's window was dirty, and the build was fine. Fog dims powder and metal alike, and stays where it is
      through every recoat. Have the window cleaned, and keep building.
    faults: [{ kind: fogging-window, strength: 0.85, growthLayers: 12 }]
  - lesson: *lesson
    faults: [{ kind: fogging-window, strength: 0.95, growthLayers: 20 }]
