description: Open-source Kong refuses any consumer group without naming an entity. The KongConsumerGroup is told all the same.
requirements: [FE-15]
features: [consumer-groups]
