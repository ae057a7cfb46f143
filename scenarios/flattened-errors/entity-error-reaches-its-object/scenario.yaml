description: An error in a whole entity, and in none of its fields, is reported on its object. The controller's Pod gets a Warning too.
requirements: [FE-4, FE-10]
