description: An Ingress gets its certificate into Kong, and its address, when its TLS Secret is created after it.
requirements: [PC-12]
