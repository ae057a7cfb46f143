description: The first name in the primary's list goes to the first name in the copy's, and so on.
requirements: [RR-24]
