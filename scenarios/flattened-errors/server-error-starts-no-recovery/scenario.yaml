description: A 500 says nothing against a configuration, so the controller sends it again and does not go back to an older one.
requirements: [FE-17]
