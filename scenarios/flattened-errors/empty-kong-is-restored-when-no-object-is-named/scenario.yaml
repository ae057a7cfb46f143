description: >-
  The last valid configuration is also restored when Kong rejects with "flattened_errors": {}, as it does a duplicate custom_id.
requirements: [FE-17]
level: extended
