description: One answer with errors in a route, a service and a consumer gives each of their objects an Event, and the other objects none.
requirements: [FE-4]
