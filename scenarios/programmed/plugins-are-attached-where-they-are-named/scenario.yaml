description: >-
  A plugin applies to the route, service or consumer that names it and to nothing else, with the configuration of its Secret if
  it has one.
requirements: [PC-21]
level: extended
