description: >-
  A template that prints a field which is not set yet names no object and selects none, and is no error. Both find their
  objects once it is set.
requirements: [RR-26, RR-28]
level: extended
