description: Naming templates place the copy, in a namespace that is created for it.
requirements: [RR-15]
