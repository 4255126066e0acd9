export { controller } from "./controller.js";
export { Database } from "./resource.js";
