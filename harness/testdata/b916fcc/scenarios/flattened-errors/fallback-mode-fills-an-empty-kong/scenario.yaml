description: With the fallback on, a Kong that restarts empty is filled again without waiting for a change in the cluster.
requirements: [FE-19]
level: extended
features: [fallback]
