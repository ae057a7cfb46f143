description: >-
  An object with no annotations at all has no merge base either. Adopting it would report success and leave the
  dropped key behind.
requirements: [MU-13]
level: extended
