description: While the agent cannot list PublishedResources, one that is replaced, edited or deleted makes no copy by its old rules.
requirements: [RR-38, RR-48]
level: extended
