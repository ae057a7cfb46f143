description: >-
  The copy of an origin that two primaries use stays when one is deleted, and goes with the other. Nothing of the agent's state
  is left then.
requirements: [RR-30, RR-43]
level: extended
