description: A repair that meets a stale resourceVersion is retried until it succeeds, and is never reported as a management conflict.
requirements: [AS-24]
level: extended
