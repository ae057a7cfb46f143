description: A PublishedResource of another agent is not published. One that is being deleted syncs no further primary.
requirements: [RR-38, RR-48]
level: extended
