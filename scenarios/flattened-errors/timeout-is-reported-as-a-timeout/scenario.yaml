description: >-
  A push that Kong never answers is reported as a timeout and not as a parse error (Kong/kubernetes-ingress-controller#4665), then
  tried again.
requirements: [FE-9, FE-10]
level: extended
