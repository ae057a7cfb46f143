description: A TLS Secret that holds no certificate gives both it and its Ingress a translation Event, and the rest is still pushed.
requirements: [FE-12]
