description: A RootSync outranks other syncs, but not the set of another tool.
requirements: [AS-26]
level: extended
