description: A ConfigMap grows past 256 KiB, and a later plan still removes a key from it (argoproj/argo-cd#820).
requirements: [MU-26]
level: extended
