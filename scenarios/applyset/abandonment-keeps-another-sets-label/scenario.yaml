description: Abandoning an object removes the label only if it holds this set's ID.
requirements: [AS-15]
