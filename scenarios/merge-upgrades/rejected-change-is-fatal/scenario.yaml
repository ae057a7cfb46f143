description: A change that the apiserver can never accept ends the plan, in place of being retried for ever.
requirements: [MU-18, MU-20]
level: extended
