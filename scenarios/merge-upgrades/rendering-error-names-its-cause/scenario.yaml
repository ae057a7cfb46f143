description: The failed step's message names the template and the parameter that is missing.
requirements: [MU-17]
level: extended
