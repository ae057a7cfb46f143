description: A fallback that Kong has taken is an Event on the controller's Pod.
requirements: [FE-10, FE-18]
level: extended
features: [fallback]
