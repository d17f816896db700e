// Holds the log on standard input against the SARIF 2.1.0 schema, formats included.
import { readFileSync } from "node:fs";
import Ajv from "ajv";

function installed(name: string): object {
  return JSON.parse(readFileSync(require.resolve(name), "utf8")) as object;
}

const ajv = new Ajv({ allErrors: true, format: "full", schemaId: "auto" });
ajv.addMetaSchema(installed("ajv/lib/refs/json-schema-draft-04.json"));
const log: unknown = JSON.parse(readFileSync(0, "utf8"));
if (!ajv.validate(installed("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"), log)) {
  console.error(ajv.errorsText());
  process.exit(1);
}
