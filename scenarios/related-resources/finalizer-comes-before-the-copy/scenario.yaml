description: No copy is made until the finalizer is on the primary.
requirements: [RR-19]
