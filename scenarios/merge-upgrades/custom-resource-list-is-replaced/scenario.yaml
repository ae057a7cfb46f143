description: A plain list in a custom resource becomes exactly the declared one.
requirements: [MU-8]
level: extended
