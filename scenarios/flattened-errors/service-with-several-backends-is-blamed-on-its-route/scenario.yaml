description: An error in the service of a rule with two backends is reported on the HTTPRoute, and on neither Service.
requirements: [FE-3, FE-4]
