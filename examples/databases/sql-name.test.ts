import { expect, test } from "vitest";
import { sqlName } from "./sql-name.js";

test("a short name stays readable, and clear of the reserved prefix", () => {
  expect(sqlName({ namespace: "pg", name: "orders.eu-1" })).toBe("k8s_pg_orders.eu-1");
});

test("names that could run together or be cut short stay apart, within 63 bytes", () => {
  const long = "x".repeat(63);
  const names = [
    { namespace: "a-b", name: "c" },
    { namespace: "a", name: "b-c" },
    { namespace: long, name: "one" },
    { namespace: long, name: "two" },
    { namespace: "a", name: `${long}1` },
    { namespace: "a", name: `${long}2` },
  ].map(sqlName);

  expect(new Set(names).size).toBe(6);
  expect(Math.max(...names.map((name) => Buffer.byteLength(name)))).toBe(63);
});
