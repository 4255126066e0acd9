/**
 * The work queue that neither Node library has: a key waits once, runs on one worker at a time, and is tried again
 * after a failure. Returns the function that adds a key.
 */
export function workQueue(reconcile) {
  const workers = Number(process.env.BENCH_WORKERS);
  const waiting = new Set();
  const running = new Set();
  const add = (key) => {
    waiting.add(key);
    dispatch();
  };
  const dispatch = () => {
    for (const key of waiting) {
      if (running.size >= workers) return;
      if (running.has(key)) continue;
      waiting.delete(key);
      running.add(key);
      reconcile(key)
        .catch((error) => {
          console.error(`${key}: ${error.message}`);
          setTimeout(add, 50, key);
        })
        .finally(() => {
          running.delete(key);
          dispatch();
        });
    }
  };
  return add;
}

export function keyOf({ metadata }) {
  return `${metadata.namespace}/${metadata.name}`;
}

/** The key of the Widget that controls a Deployment, if one does. */
export function ownerKeyOf({ metadata }) {
  const owner = metadata.ownerReferences?.find(({ controller, kind }) => controller && kind === "Widget");
  return owner && `${metadata.namespace}/${owner.name}`;
}
