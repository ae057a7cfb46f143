description: A related object's status follows its origin's if the entry has syncStatus, and stays behind otherwise.
requirements: [RR-35]
level: extended
features: [syncStatus]
