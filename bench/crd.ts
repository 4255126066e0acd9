// How long crd() takes, by the number of fields. Each figure is for a schema that crd() has not seen.
import { execFileSync } from "node:child_process";
import { cpus } from "node:os";
import { z } from "zod";
import { crd, defineResource, k8s } from "../schema/index.js";

const SIZES = [1000, 2000, 4000, 8000, 16_000];
const RUNS = 9;
const TARGET = { fields: 2000, milliseconds: 100 };

/** Twenty fields, counted at every depth. */
function section(index: number): z.ZodType {
  return z.object({
    name: z
      .string()
      .max(63)
      .regex(new RegExp(`^[a-z][a-z0-9-]*-${index}$`))
      .describe("The name."),
    replicas: z.int32().min(0).max(100).default(1),
    ratio: z.number().gt(0).lte(1).optional(),
    enabled: z.boolean().default(false),
    tier: z.enum(["gold", "silver", "tin"]).nullable(),
    host: z.hostname(),
    memory: k8s.quantity().optional(),
    since: k8s.time().optional(),
    labels: z.record(z.string(), z.string()).optional(),
    id: z.string().max(36).check(k8s.immutable()).optional(),
    ports: z.array(z.object({ name: z.string(), port: k8s.intOrString() })).check(k8s.listMap("name")),
    limits: z.object({ min: z.int().default(1), max: z.int().default(2) }).prefault({}),
    source: z.discriminatedUnion("type", [
      z.object({ type: z.literal("git"), repo: z.string() }),
      z.object({ type: z.literal("oci"), digest: z.string() }),
    ]),
  });
}

/** In milliseconds. On a busy machine the processor time says more; it includes the engine's own threads. */
interface Timing {
  wall: number;
  cpu: number;
}

function time(fields: number): Timing {
  const sections = Array.from({ length: fields / 20 }, (_, index) => [`section${index}`, section(index)] as const);
  const spec = z.object(Object.fromEntries(sections));
  const resource = defineResource({
    group: "example.com",
    version: "v1",
    kind: "Big",
    plural: "bigs",
    scope: "Cluster",
    spec,
  });
  const usage = process.cpuUsage();
  const start = performance.now();
  crd(resource);
  const wall = performance.now() - start;
  const { user, system } = process.cpuUsage(usage);
  return { wall, cpu: (user + system) / 1000 };
}

function median(measure: () => Timing): Timing {
  const runs = Array.from({ length: RUNS }, measure);
  const middle = (key: keyof Timing) => runs.map((run) => run[key]).sort((a, b) => a - b)[(RUNS - 1) / 2] ?? Number.NaN;
  return { wall: middle("wall"), cpu: middle("cpu") };
}

function print(label: string, { wall, cpu }: Timing): void {
  console.log(`${label}: ${wall.toFixed(1)} ms (${cpu.toFixed(1)} ms of processor time)`);
}

if (process.argv[2] === "--first-call") console.log(JSON.stringify(time(TARGET.fields)));
else {
  console.log(`${cpus()[0]?.model}, Node ${process.version}; the median of ${RUNS} runs\n`);
  const args = [...process.execArgv, process.argv[1] ?? "", "--first-call"];
  const first = median(() => JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" })));
  print(`${TARGET.fields} fields, the first call in a process`, first);

  median(() => time(TARGET.fields));
  for (const fields of SIZES) {
    const timing = median(() => time(fields));
    print(`${fields} fields`, timing);
    if (fields === TARGET.fields && timing.wall >= TARGET.milliseconds) {
      console.error(`That is over the target of ${TARGET.milliseconds} ms.`);
      process.exitCode = 1;
    }
  }
}
