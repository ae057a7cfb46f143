description: An upgrade removes one env entry and keeps the other.
requirements: [MU-1]
