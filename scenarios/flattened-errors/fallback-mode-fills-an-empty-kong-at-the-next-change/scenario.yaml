description: With the fallback on, the first change after Kong restarts empty brings back all that is valid, not just what changed.
requirements: [FE-19]
level: extended
features: [fallback]
