description: >-
  Copies have their labels and annotations from their creation, and the agent gets there without one refused write after another.
requirements: [RR-17, RR-53]
level: extended
