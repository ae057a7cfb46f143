description: >-
  An Instance is never ready while a plan runs. A restarted subject that finds the plan waiting for a workload writes neither its
  objects nor the Instance.
requirements: [MU-38, MU-19]
level: extended
