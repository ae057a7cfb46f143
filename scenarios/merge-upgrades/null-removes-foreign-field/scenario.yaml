description: An explicit null removes a field, whoever set it.
requirements: [MU-11]
level: extended
