description: The related object of a cluster-scoped primary goes into the namespace that a field of the primary names.
requirements: [RR-27]
