description: >-
  A RootSync adopts an unmanaged object, and applies a namespace and a cluster-scoped dependency before what needs them, with
  no error on the way.
requirements: [AS-7, AS-35]
level: extended
