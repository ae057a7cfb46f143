description: >-
  An upgrade removes an init container, an env entry, a volume and its mount, and keeps the neighbour of each.
requirements: [MU-1]
