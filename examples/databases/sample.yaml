apiVersion: postgres.example.com/v1alpha1
kind: Database
metadata:
  name: orders
spec:
  deletionPolicy: Delete
