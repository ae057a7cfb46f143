description: An Ingress whose backend or plugin is missing has no address, while a sound one gets its own.
requirements: [PC-13]
level: extended
