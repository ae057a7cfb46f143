description: An error in a route is reported on its Ingress, and not on the Service or on another Ingress of that Service.
requirements: [FE-4]
