description: A configuration of which Kong has refused a whole section is not pushed again at each change that leaves it as it is.
requirements: [FE-22]
level: extended
features: [consumer-groups]
