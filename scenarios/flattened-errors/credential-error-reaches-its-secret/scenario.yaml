description: Credentials are tagged, so an error in one is reported on its Secret (Kong/kubernetes-ingress-controller#6574).
requirements: [FE-1, FE-4]
