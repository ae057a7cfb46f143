description: An annotation on the primary says where each object from the service has arrived.
requirements: [RR-33]
level: extended
