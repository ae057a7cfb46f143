description: >-
  With the fallback on, an Ingress that is created beside a broken one gets its address, and the broken one gets none
  (Kong/kubernetes-ingress-controller#7172).
requirements: [PC-16]
level: extended
features: [fallback]
