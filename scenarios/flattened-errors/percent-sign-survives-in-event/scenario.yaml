description: A percent sign in Kong's message reaches the Event as it is.
requirements: [FE-15]
level: extended
