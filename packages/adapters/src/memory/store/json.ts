/** A copy as a database would return it, so that no caller shares an object with the store. */
export function throughJson<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value)) as Value;
}
