description: The agent watches only its own PublishedResources and its own APIExport.
requirements: [RR-54]
level: extended
