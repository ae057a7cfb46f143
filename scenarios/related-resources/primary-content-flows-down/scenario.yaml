description: Every top-level field reaches the copy, and so do later changes and removals.
requirements: [RR-20]
