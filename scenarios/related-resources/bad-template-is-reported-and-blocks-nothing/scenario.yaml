description: An entry whose template cannot be parsed gives an Event that names the cause, while its primary and another PublishedResource sync.
requirements: [RR-39]
level: extended
