description: An object that was written just before a crash is pruned, although no commit that declares it was ever applied to the end.
requirements: [AS-13, AS-29]
level: extended
