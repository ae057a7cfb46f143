description: >-
  A plan fails for good, with nothing applied, if it or a parameter is unknown, if its task or template is missing, or if a
  manifest is no whole object.
requirements: [MU-17, MU-35]
level: extended
