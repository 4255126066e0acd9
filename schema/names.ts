// Each check returns undefined when the server would take the text, and otherwise says what the server wants.

const DNS_LABEL = /^[a-z0-9](?:[-a-z0-9]*[a-z0-9])?$/;
const NAME_PART = /^[A-Za-z0-9](?:[-A-Za-z0-9_.]*[A-Za-z0-9])?$/;
const ENDS = "and start and end with a letter or digit";
const NAME_PART_RULE = `at most 63 letters, digits, "-", "_" or ".", ${ENDS}`;

function isNamePart(text: unknown): boolean {
  return typeof text === "string" && text.length <= 63 && NAME_PART.test(text);
}

/** An RFC 1123 label, such as a namespace's name. */
export function checkDnsLabel(text: string): string | undefined {
  if (typeof text === "string" && text.length <= 63 && DNS_LABEL.test(text)) return undefined;
  return `must be at most 63 lower-case letters, digits or "-", ${ENDS}`;
}

/** An RFC 1123 subdomain, such as an API group or the name of most objects. The server bounds only the whole. */
export function checkDnsSubdomain(text: string): string | undefined {
  if (typeof text === "string" && text.length <= 253 && text.split(".").every((part) => DNS_LABEL.test(part))) {
    return undefined;
  }
  return `must be at most 253 lower-case letters, digits, "-" or ".", ${ENDS}, as must each part between dots`;
}

/** A name with an optional `domain/` prefix, such as a label's key or a finalizer. */
export function checkQualifiedName(text: string): string | undefined {
  const slash = typeof text === "string" ? text.indexOf("/") : -1;
  if (slash === -1) return isNamePart(text) ? undefined : `must be ${NAME_PART_RULE}, after an optional "domain/"`;
  const prefix = checkDnsSubdomain(text.slice(0, slash));
  if (prefix !== undefined) return `must have a valid domain before the "/": it ${prefix}`;
  return isNamePart(text.slice(slash + 1)) ? undefined : `must have a name after the "/": ${NAME_PART_RULE}`;
}

/** A label's value, which may be empty. */
export function checkLabelValue(text: string): string | undefined {
  return text === "" || isNamePart(text) ? undefined : `must be empty, or ${NAME_PART_RULE}`;
}
