description: An Instance that only a finalizer still holds starts no plan.
requirements: [MU-10]
level: extended
