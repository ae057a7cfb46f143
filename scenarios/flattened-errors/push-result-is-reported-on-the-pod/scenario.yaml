description: The controller's Pod gets a Normal Event for an accepted push, and a Warning for a rejected one.
requirements: [FE-10]
