description: A regular expression that Kong cannot compile is reported on the HTTPRoute.
requirements: [FE-4]
