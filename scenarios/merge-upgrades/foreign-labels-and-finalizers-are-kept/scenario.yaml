description: An upgrade removes a label and a finalizer of its own, and leaves those of a backup tool.
requirements: [MU-1, MU-3]
