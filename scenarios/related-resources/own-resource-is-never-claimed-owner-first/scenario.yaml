description: While the schema of an own resource is held back, a new entry for it is neither claimed nor listed.
requirements: [RR-10]
