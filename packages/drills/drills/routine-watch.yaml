title: Routine watch
brief: You take over a build that is two thirds done. Act if it needs you, and only then.
secondsPerLayer: 2
cases:
  - lesson: >-
      Nothing was wrong. Melted metal is bright in one layer and dark in the next, as the scan turns, and a few
      sparks always land downwind. Most shifts are like this one, and stopping is the mistake.
