description: Events are claimed even with no entry, and logical clusters only once workspace paths are on.
requirements: [RR-11]
