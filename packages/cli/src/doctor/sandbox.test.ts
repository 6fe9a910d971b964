import { expect, it } from "vitest";
import { namespaceRemedy } from "./sandbox.ts";

it.each([
  ["kernel.apparmor_restrict_unprivileged_userns", "1", "0"],
  ["kernel.unprivileged_userns_clone", "0", "1"],
  ["user.max_user_namespaces", "0", "15000"],
])("names %s when it is %s", (setting, value, wanted) => {
  const remedy = namespaceRemedy("", (name) => (name === setting ? value : undefined));

  expect(remedy.match(/sysctl -w [^"]+/g)).toEqual([`sysctl -w ${setting}=${wanted}`]);
});

it("blames no setting for another fault", () => {
  expect(namespaceRemedy("It can't start (spawn ENOENT). Allow user namespaces.", () => undefined)).toBe("");
});
