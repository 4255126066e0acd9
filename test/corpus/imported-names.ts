// What a generated module takes from "kubezod". The whole entry point would add client-node's types to every check.
export { k8s } from "../../schema/k8s.js";
export { defineResource } from "../../schema/resource.js";
