description: >-
  After a change was rejected, the Instance can return to the old version, which undoes what did get applied.
requirements: [MU-20]
level: extended
