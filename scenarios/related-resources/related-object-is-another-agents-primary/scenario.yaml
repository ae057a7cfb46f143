description: Deleting a primary completes although its related object is another agent's primary, which keeps that agent's finalizer.
requirements: [RR-30, RR-40]
level: extended
