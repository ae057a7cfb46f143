description: >-
  The controller's Pod gets a Normal Event for an accepted push, and a Warning for a 500, which names no object (Kong/kubernetes-
  ingress-controller#3928).
requirements: [FE-10]
