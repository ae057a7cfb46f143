description: The messages for Programmed and Invalid are those that users of Kong Ingress Controller know.
requirements: [PC-1]
level: extended
