import { createController, kinds, setCondition } from "kubezod";
import { Claim } from "./claim.js";
import { Database } from "./resource.js";
import { ADMIN_SECRET, adminLogin, credentials, passwordFor } from "./secrets.js";
import { withSession } from "./session.js";
import { sqlName } from "./sql-name.js";

const labels = { "app.kubernetes.io/managed-by": "database-operator" };

export const controller = createController({
  name: "database-operator",
  resource: Database,
  owns: [{ resource: kinds.Secret, labels }],
  reads: [{ resource: kinds.Secret, namespace: ADMIN_SECRET.namespace }],
  workers: 4,
  timeout: "2m",
  // PostgreSQL cannot be watched, so this is what finds a change that was made there.
  resync: "10m",
  retry: { max: "1m" },

  async reconcile({ metadata, spec, status }, ctx) {
    const name = sqlName(metadata);
    const secretName = `${metadata.name}-credentials`;
    const admin = await adminLogin(ctx);

    await withSession(admin, ctx.signal, async (session) => {
      const claim = await Claim.lock(session, name, metadata.uid);
      claim.assertFree();

      // The Secret is written first, so the role never has a password that a crash could lose.
      const password = passwordFor(await ctx.get(kinds.Secret, secretName));
      await ctx.apply(kinds.Secret, {
        metadata: { name: secretName, labels },
        stringData: credentials(admin, name, password),
      });

      await claim.provision({ password, connectionLimit: spec.connectionLimit });
      if (claim.database === "nobody") ctx.event("Normal", "Created", `Created the database ${name}.`);
    });

    const conditions = setCondition(status?.conditions, {
      type: "Ready",
      status: "True",
      reason: "Provisioned",
      observedGeneration: metadata.generation,
    });
    return { status: { database: name, secretName, conditions } };
  },

  finalizer: {
    name: "postgres.example.com/drop",
    async cleanup({ metadata, spec }, ctx) {
      if (spec.deletionPolicy === "Retain") return;
      await withSession(await adminLogin(ctx), ctx.signal, async (session) => {
        const claim = await Claim.lock(session, sqlName(metadata), metadata.uid);
        await claim.drop();
      });
    },
  },

  onError: (error, { metadata, status }) => ({
    conditions: setCondition(status?.conditions, {
      type: "Ready",
      status: "False",
      reason: metadata.deletionTimestamp ? "DropFailed" : "ProvisionFailed",
      message: error.message,
      observedGeneration: metadata.generation,
    }),
  }),
});
