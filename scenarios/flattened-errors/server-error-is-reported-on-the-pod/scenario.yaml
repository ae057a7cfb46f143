description: A 500 names no object, and still leaves a Warning on the controller's Pod (Kong/kubernetes-ingress-controller#3928).
requirements: [FE-10]
