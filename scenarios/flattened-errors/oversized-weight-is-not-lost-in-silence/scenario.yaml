description: The Gateway API allows weights that Kong's targets do not. The controller must scale them, or else tell the HTTPRoute.
requirements: [FE-15]
