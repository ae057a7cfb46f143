description: While the status of an Instance cannot be written, its upgrade changes no object.
requirements: [MU-39]
level: extended
