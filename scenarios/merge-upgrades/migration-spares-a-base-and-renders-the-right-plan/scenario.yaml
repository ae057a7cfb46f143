description: >-
  With consent to migrate, an object that has a merge base is merged from it. One that has none is rendered again as by the plan
  that applied it.
requirements: [MU-16]
level: extended
features: [migration]
