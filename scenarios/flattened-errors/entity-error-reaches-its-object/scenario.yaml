description: An error that belongs to a whole entity, and to none of its fields, is reported too.
requirements: [FE-4]
