description: Kong rejects two consumers with one custom_id and names neither. At least one of them is told all the same.
requirements: [FE-15]
level: extended
