apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: databases.postgres.example.com
spec:
  group: postgres.example.com
  names:
    kind: Database
    listKind: DatabaseList
    plural: databases
    singular: database
  scope: Namespaced
  versions:
    - additionalPrinterColumns:
        - jsonPath: .status.database
          name: Database
          type: string
        - jsonPath: .status.conditions[?(@.type=="Ready")].status
          name: Ready
          type: string
        - jsonPath: .metadata.creationTimestamp
          name: Age
          type: date
      name: v1alpha1
      schema:
        openAPIV3Schema:
          description: A PostgreSQL database, the role that owns it, and a Secret to log in with.
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              default: {}
              properties:
                connectionLimit:
                  default: 20
                  description: How many connections the role may hold.
                  format: int32
                  maximum: 500
                  minimum: 1
                  type: integer
                deletionPolicy:
                  default: Delete
                  description: Whether deleting this object drops the database and the role.
                  enum:
                    - Delete
                    - Retain
                  type: string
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
                database:
                  description: The name of the database, and of the role.
                  type: string
                secretName:
                  description: The Secret that holds the credentials.
                  type: string
              type: object
          type: object
          x-kubernetes-validations:
            - message: the name must leave room for its Secret's suffix
              rule: self.metadata.name.size() <= 241
      served: true
      storage: true
      subresources:
        status: {}
