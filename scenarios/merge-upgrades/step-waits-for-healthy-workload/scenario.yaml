description: The next step does not begin until the Deployment of the one before has rolled out.
requirements: [MU-30]
level: extended
