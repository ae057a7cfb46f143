description: An upgrade stops with a fatal error at a merge base that is not JSON, and leaves the object as it is.
requirements: [MU-12, MU-17]
