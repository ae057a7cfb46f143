description: The merge base holds the manifest last applied, and neither older values, foreign keys nor itself.
requirements: [MU-7]
level: extended
