description: >-
  An Instance whose OperatorVersion does not exist is not ready. Once it does, the Instance is deployed, and then runs the plan
  that it asked for.
requirements: [MU-33, MU-34]
level: extended
