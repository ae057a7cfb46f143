description: >-
  The error for an object whose namespace is missing names that namespace, and the one for a kind that has gone names the kind.
requirements: [AS-24, AS-36]
level: extended
