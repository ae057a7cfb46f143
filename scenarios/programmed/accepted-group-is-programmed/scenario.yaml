description: A KongConsumerGroup is True once a push that holds it is accepted.
requirements: [PC-1, PC-3]
features: [consumer-groups]
