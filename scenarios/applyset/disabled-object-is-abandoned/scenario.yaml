description: An object declared with management disabled stays, loses the label, and is not pruned when it later leaves the source.
requirements: [AS-15, AS-16]
