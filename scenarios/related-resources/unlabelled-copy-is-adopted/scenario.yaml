description: A copy that lost its labels gets them back, and is not replaced.
requirements: [RR-16]
