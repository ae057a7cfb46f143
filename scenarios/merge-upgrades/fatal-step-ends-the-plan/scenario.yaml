description: Steps before a fatal one stay applied, and those after it never run.
requirements: [MU-14]
level: extended
