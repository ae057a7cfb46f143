description: A restarted agent still sends only what changed at the origin, removals included.
requirements: [RR-21, RR-22]
level: extended
