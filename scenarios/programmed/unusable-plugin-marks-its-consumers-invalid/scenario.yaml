description: A consumer is Invalid if its plugin is of another class, or has no configuration because a Secret or its key is missing.
requirements: [PC-5, PC-21]
level: extended
