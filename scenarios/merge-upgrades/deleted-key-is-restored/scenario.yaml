description: A plan puts back a declared key that someone deleted.
requirements: [MU-4]
