description: An upgrade stops with a fatal error at an object without a merge base, and leaves it as it is.
requirements: [MU-12, MU-17]
