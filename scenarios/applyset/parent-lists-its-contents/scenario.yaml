description: The annotations of the sync list the kinds, the further namespaces and the members of the set, and follow a prune.
requirements: [AS-28]
level: extended
