/** A column's name and type. A nominal one lists its labels in declared order. */
export type Attribute =
  | { readonly name: string; readonly type: "nominal"; readonly values: readonly string[] }
  | { readonly name: string; readonly type: "numeric" | "string" | "date"; readonly values?: undefined };

/** The types that a column can have. */
export type AttributeType = Attribute["type"];

export const ATTRIBUTE_TYPES: readonly AttributeType[] = ["nominal", "numeric", "string", "date"];
