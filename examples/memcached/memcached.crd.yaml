apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: memcacheds.cache.example.com
spec:
  group: cache.example.com
  names:
    kind: Memcached
    listKind: MemcachedList
    plural: memcacheds
    singular: memcached
  scope: Namespaced
  versions:
    - additionalPrinterColumns:
        - jsonPath: .spec.size
          name: Size
          type: integer
        - jsonPath: .status.readyReplicas
          name: Ready
          type: integer
        - jsonPath: .metadata.creationTimestamp
          name: Age
          type: date
      name: v1alpha1
      schema:
        openAPIV3Schema:
          description: A group of memcached pods.
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              properties:
                image:
                  default: memcached:1.6.26-alpine3.19
                  description: The image that they run.
                  pattern: "^memcached:"
                  type: string
                size:
                  description: How many memcached pods run.
                  format: int32
                  maximum: 3
                  minimum: 1
                  type: integer
              required:
                - size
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
                readyReplicas:
                  description: How many of the pods are ready.
                  format: int32
                  maximum: 2147483647
                  minimum: -2147483648
                  type: integer
              type: object
          required:
            - spec
          type: object
      served: true
      storage: true
      subresources:
        status: {}
