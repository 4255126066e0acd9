apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: tenants.tenancy.example.com
spec:
  group: tenancy.example.com
  names:
    kind: Tenant
    listKind: TenantList
    plural: tenants
    singular: tenant
  scope: Cluster
  versions:
    - additionalPrinterColumns:
        - jsonPath: .status.conditions[?(@.type=="Ready")].status
          name: Ready
          type: string
        - jsonPath: .status.conditions[?(@.type=="Ready")].reason
          name: Reason
          type: string
        - jsonPath: .metadata.creationTimestamp
          name: Age
          type: date
      name: v1alpha1
      schema:
        openAPIV3Schema:
          description: A namespace with a quota, its members' roles, and copies of shared Secrets.
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              properties:
                members:
                  default: []
                  description: Who may work there.
                  items:
                    properties:
                      kind:
                        default: User
                        enum:
                          - User
                          - Group
                        type: string
                      name:
                        maxLength: 253
                        minLength: 1
                        type: string
                      role:
                        enum:
                          - admin
                          - edit
                          - view
                        type: string
                    required:
                      - name
                      - role
                    type: object
                  maxItems: 100
                  type: array
                  x-kubernetes-list-map-keys:
                    - kind
                    - name
                  x-kubernetes-list-type: map
                quota:
                  additionalProperties:
                    anyOf:
                      - type: integer
                      - type: string
                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                    x-kubernetes-int-or-string: true
                  description: The hard limits of the namespace.
                  type: object
                secretSelector:
                  description: Which shared Secrets to copy. Without it, none.
                  properties:
                    matchExpressions:
                      description: Requirements that must all hold.
                      items:
                        properties:
                          key:
                            description: The label's key.
                            type: string
                          operator:
                            description: How the label relates to the values.
                            enum:
                              - In
                              - NotIn
                              - Exists
                              - DoesNotExist
                            type: string
                          values:
                            description: Needed for In and NotIn, and left out otherwise.
                            items:
                              type: string
                            type: array
                        required:
                          - key
                          - operator
                        type: object
                      type: array
                    matchLabels:
                      additionalProperties:
                        type: string
                      description: Labels that must all have these values.
                      type: object
                  type: object
                  x-kubernetes-map-type: atomic
              type: object
            status:
              properties:
                conditions:
                  items:
                    properties:
                      lastTransitionTime:
                        description: When the status last changed.
                        format: date-time
                        type: string
                      message:
                        description: Why, for people. It may be empty.
                        maxLength: 32768
                        type: string
                      observedGeneration:
                        description: The metadata.generation from which the condition was worked out.
                        format: int64
                        maximum: 9007199254740991
                        minimum: 0
                        type: integer
                      reason:
                        description: Why, as one CamelCase word for programs.
                        maxLength: 1024
                        minLength: 1
                        pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                        type: string
                      status:
                        description: Whether the condition holds.
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        type: string
                      type:
                        description: The aspect of the object's state, such as Ready.
                        maxLength: 316
                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                        type: string
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - lastTransitionTime
                    type: object
                  type: array
                  x-kubernetes-list-map-keys:
                    - type
                  x-kubernetes-list-type: map
                secrets:
                  description: The names of the copied Secrets.
                  items:
                    type: string
                  type: array
              type: object
          required:
            - spec
          type: object
          x-kubernetes-validations:
            - message: the name is also the namespace's, so it has at most 63 characters and no dot
              rule: self.metadata.name.size() <= 63 && !self.metadata.name.contains('.')
      served: true
      storage: true
      subresources:
        status: {}
