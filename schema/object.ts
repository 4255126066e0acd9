/** Names an object of a known kind. */
export interface Ref {
  /** The object's name. */
  name: string;
  /** Its namespace; left out for a cluster-scoped kind. */
  namespace?: string | undefined;
}

/** Points at an object whose deletion also deletes this one. */
export interface OwnerReference {
  /** The owner's group and version. */
  apiVersion: string;
  /** The owner's kind. */
  kind: string;
  /** The owner's name. It is in the same namespace, or cluster-scoped. */
  name: string;
  /** Tells the owner from an earlier or later object of its name. */
  uid: string;
  /** True on the one owner that manages this object. */
  controller?: boolean;
  /** Whether a foreground deletion of the owner waits for this object. */
  blockOwnerDeletion?: boolean;
}

/** The fields that one manager owns through one kind of write. */
export interface ManagedFieldsEntry {
  /** The field manager's name. */
  manager?: string;
  /** `Apply` or `Update`. */
  operation?: string;
  /** The version in which the fields are named. */
  apiVersion?: string;
  /** When the manager last changed a value. */
  time?: string;
  /** Always `FieldsV1`. */
  fieldsType?: string;
  /** The owned fields, as a tree. */
  fieldsV1?: Record<string, unknown>;
  /** The subresource that was written, such as `status`; absent for the object itself. */
  subresource?: string;
}

/** The metadata of a stored object. Times are RFC 3339 strings. */
export interface ObjectMeta {
  /** Unique among objects of one kind in one namespace. */
  name: string;
  /** The prefix from which the server made the name. */
  generateName?: string;
  /** Absent on a cluster-scoped object. */
  namespace?: string;
  /** Tells this object from an earlier or later one of its name. */
  uid: string;
  /** Changes with every write. */
  resourceVersion: string;
  /** Rises when the desired state changes. Some built-in kinds have none. */
  generation?: number;
  /** When the object was created. */
  creationTimestamp: string;
  /** Set once a deletion has been asked for and something holds it up. */
  deletionTimestamp?: string;
  /** How long the object was given to end gracefully. */
  deletionGracePeriodSeconds?: number;
  /** What selectors match. */
  labels?: Record<string, string>;
  /** Data that selectors do not see. */
  annotations?: Record<string, string>;
  /** The object stays until this list is empty. */
  finalizers?: string[];
  /** The object is collected once all of these are gone. */
  ownerReferences?: OwnerReference[];
  /** Who owns which field. */
  managedFields?: ManagedFieldsEntry[];
}

/** What every object has, as the server returns it. */
export interface KubeObject {
  /** `group/version`, or the version alone in the core group. */
  apiVersion: string;
  /** The kind, such as `Deployment`. */
  kind: string;
  /** The name, and what the server keeps about the object. */
  metadata: ObjectMeta;
}

/** An object as JSON, before any schema has looked at it. */
export type WireObject = KubeObject & Record<string, unknown>;
