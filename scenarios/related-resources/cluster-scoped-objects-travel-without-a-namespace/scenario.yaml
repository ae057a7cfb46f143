description: >-
  A cluster-scoped type with no status subresource is synced whole, with a cluster-scoped related object that its copy owns. A
  namespaced one that names no namespace is reported.
requirements: [RR-15, RR-20, RR-27]
level: extended
