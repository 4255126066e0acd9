import { Document } from "yaml";

export function toYaml(...objects: readonly object[]): string {
  return objects.map((object) => new Document(object, { version: "1.1", aliasDuplicateObjects: false }).toString({ lineWidth: 0 })).join("---\n");
}
