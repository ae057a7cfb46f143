description: An env entry goes from a literal value to a reference.
requirements: [MU-5]
