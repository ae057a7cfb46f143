description: A PublishedResource without a CRD gets an Event, and the others are published all the same.
requirements: [RR-14, RR-39]
level: extended
