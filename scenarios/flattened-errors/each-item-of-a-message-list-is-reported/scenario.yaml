description: An error with a list of messages gives an Event for each, with its index from 0. Null items are skipped.
requirements: [FE-5]
level: extended
