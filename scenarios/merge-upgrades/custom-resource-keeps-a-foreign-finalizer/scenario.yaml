description: A custom resource's finalizers are merged like those of any object, although its other lists are replaced.
requirements: [MU-3, MU-8]
level: extended
