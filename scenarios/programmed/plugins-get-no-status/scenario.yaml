description: Neither a KongPlugin nor a KongClusterPlugin is given a status, whether Kong accepts it or not.
requirements: [PC-11]
