description: An acl plugin with no list breaks two rules of the whole entity. Both messages reach the KongPlugin.
requirements: [FE-15]
level: extended
