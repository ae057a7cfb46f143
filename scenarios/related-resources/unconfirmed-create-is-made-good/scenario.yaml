description: >-
  The agent never learns whether a create has worked. A label that the primary then loses leaves the copy, and an object that
  somebody else has made meanwhile is filled.
requirements: [RR-22, RR-46]
level: extended
