description: An apply that keeps failing is reported and retried. What depends on that object waits for it, and the other objects do not.
requirements: [AS-35, AS-36]
level: extended
