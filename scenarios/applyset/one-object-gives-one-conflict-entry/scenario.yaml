description: However often a conflict is met, over retries and commits, each contested object has one entry.
requirements: [AS-21]
