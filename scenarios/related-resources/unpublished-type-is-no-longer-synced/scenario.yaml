description: Deleting a PublishedResource stops new copies without a restart, and leaves the existing ones.
requirements: [RR-38]
level: extended
