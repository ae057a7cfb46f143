description: A Job that has failed ends the plan.
requirements: [MU-30]
level: extended
