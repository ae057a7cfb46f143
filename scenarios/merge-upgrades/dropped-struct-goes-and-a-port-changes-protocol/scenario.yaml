description: >-
  An upgrade removes a container's whole resources field, and a Service's only port keeps a foreign field when it turns to UDP.
requirements: [MU-1, MU-3]
level: extended
