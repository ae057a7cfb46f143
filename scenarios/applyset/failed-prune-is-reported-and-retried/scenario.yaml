description: An object whose deletion fails stays in the inventory, so that it is still pruned after a restart.
requirements: [AS-29, AS-36]
level: extended
