description: An upgrade turns an init container into a sidecar, with a field that older Go types lack.
requirements: [MU-11]
level: extended
