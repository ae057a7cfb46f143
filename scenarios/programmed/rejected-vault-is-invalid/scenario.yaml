description: A KongVault that Kong rejects is Invalid, and is not left Pending.
requirements: [PC-6]
features: [vaults]
