description: >-
  Errors whose tags lack the name, the kind, the UID or the namespace are reported on the controller's Pod alone, and the
  fallback gives up on them.
requirements: [FE-8, FE-10]
level: extended
features: [fallback]
