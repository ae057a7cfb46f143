description: >-
  A change of version takes over from a plan that waits for a workload. A plan that was asked for meanwhile runs afterwards,
  and only once.
requirements: [MU-29, MU-33]
level: extended
