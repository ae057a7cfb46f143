description: >-
  A PublishedResource that is given to another agent, or is being deleted, gets no new schema. One that is given back is synced
  again.
requirements: [RR-48]
level: extended
