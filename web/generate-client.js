// Prints the types of the API, given the path of its OpenAPI document.
import { readFileSync } from "node:fs";
import openapiTS, { astToString, COMMENT_HEADER } from "openapi-typescript";

// The server ignores unknown keys, and the document says so. Types that did too would let a misspelt key compile.
const closed = (key, value) => (key === "additionalProperties" && value === true ? undefined : value);

const document = JSON.parse(readFileSync(process.argv[2], "utf8"), closed);
process.stdout.write(COMMENT_HEADER + astToString(await openapiTS(document, { defaultNonNullable: false })));
