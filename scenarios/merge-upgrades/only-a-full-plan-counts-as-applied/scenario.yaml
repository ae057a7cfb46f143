description: >-
  A plan such as a backup, asked for by name, does not make up for a failed upgrade. The upgrade plan does, and so does a
  parameter's trigger for its change. A request that is taken back starts nothing.
requirements: [MU-29, MU-33]
level: extended
