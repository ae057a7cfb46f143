description: >-
  A related object that may not be created, and an edit that its destination refuses, each give an Event. The primary lists
  only what has arrived.
requirements: [RR-33, RR-39]
level: extended
