description: >-
  With the fallback on, sound Ingresses get their address although a broken one was there at the start, so that Kong has never
  accepted the whole configuration (Kong/kubernetes-ingress-controller#7172).
requirements: [PC-16]
level: extended
features: [fallback]
