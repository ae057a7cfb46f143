description: An upgrade leaves a replica count that no manifest declares.
requirements: [MU-3]
