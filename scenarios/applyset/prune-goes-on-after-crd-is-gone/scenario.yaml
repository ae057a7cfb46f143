description: A member whose CRD is gone does not stop the pruning of the others (fluxcd/kustomize-controller#90).
requirements: [AS-32]
level: extended
