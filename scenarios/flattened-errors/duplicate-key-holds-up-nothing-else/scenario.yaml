description: >-
  Two consumers with one API key are reported, with their Secrets, and other changes still reach Kong
  (Kong/kubernetes-ingress-controller#729).
requirements: [FE-12]
