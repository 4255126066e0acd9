import { type JsonSchema, valuesOf } from "../json-schema.js";
import { pathTo } from "../node.js";

/** A node of a finished schema, with the lists and maps that it is inside, outermost first. */
export interface Place {
  readonly path: string;
  readonly schema: JsonSchema;
  readonly containers: readonly Place[];
}

export function placesOf(root: JsonSchema): Place[] {
  const places: Place[] = [];
  const visit = (place: Place) => {
    const { path, schema, containers } = place;
    places.push(place);
    for (const [name, field] of Object.entries(schema.properties ?? {})) {
      visit({ path: pathTo(path, name), schema: field, containers });
    }
    const values = valuesOf(schema);
    if (schema.items) visit({ path: `${path}[]`, schema: schema.items, containers: [...containers, place] });
    if (values) visit({ path: `${path}.*`, schema: values, containers: [...containers, place] });
  };
  visit({ path: "", schema: root, containers: [] });
  return places;
}
