description: The copy's status reaches the primary, and replaces the one before.
requirements: [RR-20]
