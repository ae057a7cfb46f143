description: A custom resource that the copy's status names is copied into the primary's namespace.
requirements: [RR-23, RR-27]
