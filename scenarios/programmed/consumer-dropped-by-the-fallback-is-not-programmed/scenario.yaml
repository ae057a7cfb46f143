description: A consumer that the fallback takes out of Kong, because its plugin broke, does not stay True.
requirements: [PC-8]
features: [fallback]
