description: >-
  Parameters that change together run their trigger if they share one, and else the update plan. One that a version has dropped
  is no error.
requirements: [MU-29]
level: extended
