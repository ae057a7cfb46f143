description: A manifest that stops declaring replicas leaves the count that an autoscaler has set.
requirements: [MU-25]
level: extended
