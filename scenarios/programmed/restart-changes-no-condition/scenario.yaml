description: >-
  A restart of the controller neither resets a condition nor makes a consumer with a credential Invalid
  (Kong/kubernetes-ingress-controller#5784).
requirements: [PC-10]
