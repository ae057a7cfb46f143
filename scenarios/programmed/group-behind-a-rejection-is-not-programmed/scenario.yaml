description: A sound KongConsumerGroup is not True while Kong rejects the configuration for another object, and turns True after the fix.
requirements: [PC-1, PC-3]
features: [consumer-groups]
