description: A field edited on the copy survives other changes to the primary, until the primary changes that field.
requirements: [RR-21]
