description: A KongVault with a backend that Kong does not have gets an Event.
requirements: [FE-7]
features: [vaults]
