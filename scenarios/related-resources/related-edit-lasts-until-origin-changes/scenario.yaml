description: A key edited on a related copy survives a change to another key of the origin.
requirements: [RR-21]
