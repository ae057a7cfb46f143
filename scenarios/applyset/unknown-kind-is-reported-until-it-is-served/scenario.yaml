description: An object of a kind that was never served is reported with code 1021, holds up no other, and is applied once its CRD exists.
requirements: [AS-37]
level: extended
