description: An object that two RootSyncs declare flips between them, and each reports it at some time. It ends with the one that keeps it.
requirements: [AS-18, AS-22]
neverSettles: The object flips for as long as both declare it, so who holds it when one lets go differs from run to run.
