export { Memcached } from "../memcached/resource.js";
export { budgetController, memcachedController } from "./controllers.js";
