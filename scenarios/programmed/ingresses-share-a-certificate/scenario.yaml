description: Two Ingresses may name one TLS Secret and one host. A third that gives the host another certificate is reported, and holds up nothing.
requirements: [PC-12]
level: extended
