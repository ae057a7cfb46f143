apiVersion: helpdesk.example.com/v1
kind: Ticket
metadata: {name: reminder}
