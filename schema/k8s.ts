/** What Zod has no word for: schemas of Kubernetes' own types, and checks to give to `.check()`. */
export * as k8s from "./k8s/index.js";
