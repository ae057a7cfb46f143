description: A sound Ingress has no address while Kong rejects the configuration for another object, and gets it after the fix.
requirements: [PC-13]
level: extended
