description: >-
  A second replica changes no status that the first has written, and carries on alone when the first stops
  (Kong/kubernetes-ingress-controller#4578).
requirements: [PC-18]
level: extended
