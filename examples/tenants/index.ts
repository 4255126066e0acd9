export { controller } from "./controller.js";
export { Tenant } from "./resource.js";
