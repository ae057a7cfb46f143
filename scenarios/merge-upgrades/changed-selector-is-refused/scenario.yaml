description: A new selector is reported as an error, and none of the Deployment's other changes is made.
requirements: [MU-6]
