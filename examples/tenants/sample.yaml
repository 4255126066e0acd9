apiVersion: tenancy.example.com/v1alpha1
kind: Tenant
metadata:
  name: payments
spec:
  quota:
    pods: 20
    requests.cpu: "4"
  members:
    - { name: payments-lead, role: admin }
    - { kind: Group, name: payments-team, role: edit }
  secretSelector:
    matchLabels:
      tenancy.example.com/share: everyone
