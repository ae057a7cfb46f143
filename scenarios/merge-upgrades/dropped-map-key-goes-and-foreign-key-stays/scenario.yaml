description: An upgrade removes the key that it declared from a ConfigMap, and leaves one that someone else added.
requirements: [MU-1, MU-3]
