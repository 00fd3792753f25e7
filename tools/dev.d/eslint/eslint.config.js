// eslint's recommended rules and a few more, for every script in the project.
'use strict';
const js = require('@eslint/js');
const globals = require('globals');

module.exports = [
  { ignores: ['build/', 'build-*/', 'fuzz-data/'] },
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: 'error' },
    rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' },
  },
  { ignores: ['tools/web/page/**'], languageOptions: { globals: globals.node } },
  { files: ['**/*.js'], ignores: ['tools/web/**'], languageOptions: { sourceType: 'commonjs' } },
  // The tests hand functions to the browser.
  { files: ['tools/web/{page,tests}/*.js'], languageOptions: { globals: globals.browser } },
  { files: ['tools/web/page/worker/*.js'], languageOptions: { globals: globals.worker } },
];
