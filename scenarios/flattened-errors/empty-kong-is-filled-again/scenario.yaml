description: A Kong that restarts empty gets the configuration again, though nothing changed in the cluster.
requirements: [AA-6]
level: extended
