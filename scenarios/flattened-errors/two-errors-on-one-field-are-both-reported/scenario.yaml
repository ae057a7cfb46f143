description: When Kong has two things to say about one field, both reach the object.
requirements: [FE-15]
level: extended
