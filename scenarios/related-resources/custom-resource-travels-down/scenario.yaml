description: A custom resource that the primary refers to is copied into the copy's namespace.
requirements: [RR-23, RR-27]
