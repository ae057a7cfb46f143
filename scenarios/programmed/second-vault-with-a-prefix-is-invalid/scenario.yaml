description: Of two vaults with one prefix, Kong gets the older, and the other is Invalid and holds up nothing.
requirements: [PC-1, PC-22]
level: extended
features: [vaults]
