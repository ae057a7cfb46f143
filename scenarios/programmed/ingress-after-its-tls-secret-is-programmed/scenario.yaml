description: An Ingress whose TLS Secret exists already gets its certificate into Kong, and its address.
requirements: [PC-12]
