description: An entry for a resource that is not served gives an Event that names the cause, while its primary and another PublishedResource sync.
requirements: [RR-39]
level: extended
