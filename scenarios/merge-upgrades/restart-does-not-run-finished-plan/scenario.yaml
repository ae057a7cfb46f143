description: With no plan running, a change by hand stays, also when the subject restarts.
requirements: [MU-10]
level: extended
