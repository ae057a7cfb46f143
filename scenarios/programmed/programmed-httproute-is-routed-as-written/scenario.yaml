description: >-
  Kong holds the host names, methods, headers and paths that an HTTPRoute matches, and shares the traffic by the weights of its
  backends.
requirements: [PC-19, PC-20]
level: extended
