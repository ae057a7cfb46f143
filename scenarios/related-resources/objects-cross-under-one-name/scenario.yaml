description: >-
  A Secret that goes down and one that comes up may both arrive under one name. The primary lists only what came up, sorted by
  origin and without repeats.
requirements: [RR-33, RR-37]
level: extended
