description: A consumer of another ingress class, or of none, is not pushed and keeps the default condition.
requirements: [PC-9]
level: extended
