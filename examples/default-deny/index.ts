export { controller } from "./controller.js";
