title: A rough stroke
brief: The last shift heard a noise from the recoater. Save what can be saved, and waste nothing on what cannot.
secondsPerLayer: 2
cases:
  - lesson: >-
      The recoater's guide had failed, so no blade and no recoat could take the ripples out. They were melted into
      every part. Once the whole plate is scrap, an abort saves the hours and the powder that are left.
    faults: [{ kind: hopping, atMm: 4, lengthMm: 156, heightUm: 60 }]
