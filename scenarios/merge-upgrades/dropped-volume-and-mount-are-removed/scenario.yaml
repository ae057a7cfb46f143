description: An upgrade removes a volume together with its mount.
requirements: [MU-1]
