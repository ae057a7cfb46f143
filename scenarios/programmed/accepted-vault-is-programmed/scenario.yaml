description: A KongVault that Kong accepts is True, with the reason Programmed.
requirements: [PC-1]
level: extended
features: [vaults]
