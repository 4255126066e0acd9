export { controller } from "./controller.js";
export { Memcached } from "./resource.js";
