description: An admin's schema stays listed, and so does that of a deleted PublishedResource.
requirements: [RR-7]
