description: In a custom resource, a dropped key goes, a dropped field returns to its default and a foreign key stays.
requirements: [MU-1, MU-3]
