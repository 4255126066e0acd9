import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { drawChart } from "./chart.js";
import type { Summary } from "./summary.js";
import { formatReport } from "./table.js";

const START = "<!-- bench:start -->";
const END = "<!-- bench:end -->";

/** The page with other text between its markers. */
export function withResults(page: string, text: string): string {
  const [start, end] = [page.indexOf(START), page.indexOf(END)];
  if (start < 0 || end < start) throw new Error(`performance.md needs the lines ${START} and ${END}, in that order.`);
  return `${page.slice(0, start)}${START}\n\n${text}\n\n${page.slice(end)}`;
}

export function writeDocs(folder: string, summary: Summary): void {
  const path = join(folder, "performance.md");
  const chart = "![Bar charts of the main rows of the tables below](performance.svg)";
  writeFileSync(path, withResults(readFileSync(path, "utf8"), `${chart}\n\n${formatReport(summary)}`));
  writeFileSync(join(folder, "performance.svg"), drawChart(summary));
}
