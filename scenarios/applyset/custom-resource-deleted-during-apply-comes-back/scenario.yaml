description: A custom resource that is deleted during the apply that brought its CRD comes back without a new commit.
requirements: [AS-12]
level: extended
