description: With bySelector matching the primary's labels, edits of the origin alone reach its copy.
requirements: [RR-29]
