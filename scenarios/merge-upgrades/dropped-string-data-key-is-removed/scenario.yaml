description: A key that an upgrade drops from a Secret's stringData is gone from its data.
requirements: [MU-27]
level: extended
