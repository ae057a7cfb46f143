description: An upgrade removes its own container and leaves the one that an injector added.
requirements: [MU-1, MU-3]
