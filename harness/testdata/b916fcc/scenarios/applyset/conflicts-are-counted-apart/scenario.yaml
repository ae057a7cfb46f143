description: A stale resourceVersion and a rival each raise their own counter, and not the other.
requirements: [AS-25]
level: extended
features: [conflict-metrics]
