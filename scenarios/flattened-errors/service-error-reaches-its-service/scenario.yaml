description: An error in a service with one backend is reported on that Service, and not on the Ingress.
requirements: [FE-4]
