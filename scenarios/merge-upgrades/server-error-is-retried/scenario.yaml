description: A write that fails with 500 is sent again, and the plan never calls that fatal.
requirements: [MU-18]
level: extended
