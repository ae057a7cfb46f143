description: A reconciler that gets SIGTERM exits with status 0, and leaves its members as they are.
requirements: [AS-41]
level: extended
