description: An upgrade removes one init container and keeps the other.
requirements: [MU-1]
