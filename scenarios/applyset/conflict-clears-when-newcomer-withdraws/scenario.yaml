description: When the refused sync drops the contested object, its error clears, its commit counts as synced, and the object stays.
requirements: [AS-23]
