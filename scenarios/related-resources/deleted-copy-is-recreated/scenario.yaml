description: A copy that someone deletes comes back.
requirements: [RR-22]
level: extended
