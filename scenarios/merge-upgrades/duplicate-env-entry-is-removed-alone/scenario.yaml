description: Removing the second of two env entries with one name leaves the first (helm/helm#12438).
requirements: [MU-23]
level: extended
