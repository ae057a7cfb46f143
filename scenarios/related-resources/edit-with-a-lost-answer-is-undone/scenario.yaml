description: An edit reaches the copy, but the agent never hears so. When the primary is put back, so is the copy.
requirements: [RR-21, RR-22]
level: extended
