description: >-
  A manifest that carries a merge base of its own does not pass it on, and one with a very long text in a list is applied.
requirements: [MU-7, MU-26]
level: extended
