# Setting or changing the annotation takes the RBAC verb `inject-faults`. Removing it does not.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: memcached-faults
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [cache.example.com]
        apiVersions: ["*"]
        resources: [memcacheds]
        operations: [CREATE, UPDATE]
      # A write to a Deployment's status can change its annotations too.
      - apiGroups: [apps]
        apiVersions: ["*"]
        resources: [deployments, deployments/status]
        operations: [CREATE, UPDATE]
  variables:
    - name: after
      expression: object.metadata.?annotations[?'cache.example.com/faults'].orValue('')
    - name: before
      expression: "oldObject == null ? '' : oldObject.metadata.?annotations[?'cache.example.com/faults'].orValue('')"
  validations:
    - expression: >-
        variables.after == '' || variables.after == variables.before ||
        authorizer.requestResource.check('inject-faults').allowed()
      message: Setting cache.example.com/faults takes the inject-faults permission.
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: memcached-faults
spec:
  policyName: memcached-faults
  validationActions: [Deny]
