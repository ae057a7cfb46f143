description: A parameter removes a conditional container from the same Deployment, and brings it back.
requirements: [MU-1, MU-2]
