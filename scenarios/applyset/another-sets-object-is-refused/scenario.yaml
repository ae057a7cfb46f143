description: An object labelled for another tool's set is reported and not taken, and is not pruned when it leaves the source.
requirements: [AS-26]
level: extended
