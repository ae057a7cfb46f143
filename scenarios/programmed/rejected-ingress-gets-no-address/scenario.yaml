description: An Ingress that Kong rejects has no address until it is mended.
requirements: [PC-13]
level: extended
