description: Once the primary is deleted, an origin that it referred to earlier is free too.
requirements: [RR-30, RR-32]
level: extended
