description: An owner's tags that look like the controller's own do not send the Event for a cluster-scoped object to some namespace.
requirements: [FE-4]
level: extended
