export { assertCited, check, type CheckOptions } from "./check.js";
export type * from "./report.js";
