description: An object that moved to another sync while its old one was down is not pruned from the old inventory (fluxcd/kustomize-controller#338).
requirements: [AS-31]
level: extended
