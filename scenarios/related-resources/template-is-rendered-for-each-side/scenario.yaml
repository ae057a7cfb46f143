description: A template sees the side, that side's object and the cluster's name, and its output is trimmed.
requirements: [RR-25]
