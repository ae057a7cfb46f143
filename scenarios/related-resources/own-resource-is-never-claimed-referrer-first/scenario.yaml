description: An agent that finds the referring PublishedResource ahead of the owning one, whose schema is refused for a while, never claims the resource.
requirements: [RR-10]
