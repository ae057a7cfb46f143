description: >-
  A member of a kind that had left the set is repaired like any other, and is not held back by a dependency whose management is
  disabled.
requirements: [AS-8, AS-10, AS-35]
level: extended
