// Prints NAME@VERSION for each package in one section of the given package.json files.
const { readFileSync } = require("node:fs");

const [section, ...paths] = process.argv.slice(2);
for (const path of paths) {
  const packages = JSON.parse(readFileSync(path, "utf8"))[section] ?? {};
  for (const [name, version] of Object.entries(packages)) console.log(`${name}@${version}`);
}
