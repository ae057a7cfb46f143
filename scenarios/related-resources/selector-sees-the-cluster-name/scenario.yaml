description: A label built from .ClusterName selects the workspace's Secret, and not a decoy whose label lacks the name.
requirements: [RR-26]
