import { run } from "kubezod";
import { budgetController, memcachedController } from "./controllers.js";

await run([memcachedController, budgetController]);
