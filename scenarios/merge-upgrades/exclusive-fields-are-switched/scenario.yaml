description: An upgrade switches a volume's source, a probe's handler, and an env entry from a value to a reference.
requirements: [MU-5]
