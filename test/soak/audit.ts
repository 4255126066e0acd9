import { createReadStream } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";

/** One of the replicas' writes as the API server logged it. Those to the Lease are left out. */
export interface AuditedWrite {
  id: string;
  resource: string;
  name: string;
  code: number;
}

/** The API server's flags that log this user's writes into the folder. */
export async function auditFlags(folder: string, user: string): Promise<string[]> {
  const rules = [
    { level: "None", resources: [{ group: "coordination.k8s.io" }] },
    { level: "Metadata", users: [user], verbs: ["create", "update", "patch", "delete"] },
  ];
  const policy = { apiVersion: "audit.k8s.io/v1", kind: "Policy", omitStages: ["RequestReceived"], rules };
  await writeFile(join(folder, "audit-policy.json"), JSON.stringify(policy));
  return [
    `--audit-policy-file=${join(folder, "audit-policy.json")}`,
    `--audit-log-path=${join(folder, "audit.log")}`,
    "--audit-log-maxsize=100000",
  ];
}

/** Call it once the API server has ended. */
export async function readAudit(folder: string): Promise<AuditedWrite[]> {
  const writes: AuditedWrite[] = [];
  for await (const line of createInterface(createReadStream(join(folder, "audit.log")))) {
    try {
      const { auditID, objectRef, responseStatus } = JSON.parse(line);
      writes.push({ id: auditID, resource: objectRef.resource, name: objectRef.name, code: responseStatus?.code });
    } catch (error) {
      // A server that is killed may leave half a line.
      if (!(error instanceof SyntaxError)) throw error;
    }
  }
  return writes;
}
