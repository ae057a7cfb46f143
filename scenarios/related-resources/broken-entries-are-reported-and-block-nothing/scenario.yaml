description: A bad template and an unknown resource each give an Event that names the cause, while their primary and another PublishedResource sync.
requirements: [RR-39]
level: extended
