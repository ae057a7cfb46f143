apiVersion: helpdesk.example.com/v1
kind: Ticket
metadata: {name: disk-full}
spec: {priority: low}
