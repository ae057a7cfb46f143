description: A member that is given another set's label, but still names this sync as its manager, gets its own label back with no error.
requirements: [AS-9, AS-10]
