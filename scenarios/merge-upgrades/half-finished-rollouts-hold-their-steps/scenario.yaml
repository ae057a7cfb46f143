description: >-
  A step waits for a Deployment that is paused, one that still has an old Pod and one with no Pod available, and for a StatefulSet
  or DaemonSet in a like state.
requirements: [MU-30]
level: extended
