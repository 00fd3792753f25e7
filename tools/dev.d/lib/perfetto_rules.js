// perfetto_rules.js RELEASE ENGINE_FOLDER CORPUS_FOLDER: see docs/targets.md.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { Refusal, startEngine } = require('../../../conformance/adapters/perfetto/engine.js');

async function observe(engineFolder, trace, query) {
  const engine = await startEngine(engineFolder);
  try {
    engine.load(fs.readFileSync(trace));
  } catch (error) {
    if (error instanceof Refusal) return 'refused';
    if (error.message.includes('RuntimeError')) return 'crashed';
    throw error;
  }
  return engine.query(query).map((row) => Object.values(row).join(' ')).join('; ');
}

async function main([release, engineFolder, folder]) {
  const { cases } = JSON.parse(fs.readFileSync(path.join(folder, 'manifest.json'), 'utf8'));
  const ours = cases.filter((entry) => (entry.triggers ?? entry.near_miss_of).startsWith('perfetto-'));
  let failed = 0;
  for (const { name, trace, perfetto } of ours) {
    if (!perfetto) throw new Error(`${name} predicts nothing`);
    const shown = await observe(engineFolder, path.join(folder, trace), perfetto.query);
    const predicted = perfetto[`shows_${release}`] ?? perfetto.shows;
    const agrees = shown === predicted;
    failed += !agrees;
    console.log(agrees ? `ok    ${name}: "${shown}"` : `FAIL  ${name}: "${shown}", not "${predicted}"`);
  }
  console.log(`Perfetto ${release}: ${ours.length - failed} passed, ${failed} failed`);
  process.exitCode = failed > 0 || ours.length === 0 ? 1 : 0;
}

main(process.argv.slice(2)).catch((error) => {
  console.error(error);
  process.exitCode = 2;
});
