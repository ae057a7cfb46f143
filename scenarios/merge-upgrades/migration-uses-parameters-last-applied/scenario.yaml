description: >-
  The merge base is rebuilt from the parameters of the last plan that completed: not from the defaults, and not
  from those of the plan that failed.
requirements: [MU-16]
level: extended
features: [migration]
