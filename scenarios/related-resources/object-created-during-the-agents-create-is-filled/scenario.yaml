description: A destination that somebody creates between the agent's read and its create gets the origin's content, and keeps its own labels.
requirements: [RR-21, RR-46]
level: extended
