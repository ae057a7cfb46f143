description: An object of a type that is not synced on its own still goes with a primary that refers to it.
requirements: [RR-8, RR-10]
