#include "page.h"

static const char COLOURS[] =
    ":root { color-scheme: light dark; --paper: #fff; --ink: #1d232a; --faint: #5b6570;\n"
    "  --shade: #f2f4f7; --line: #dce1e6; --green: #17703a; --red: #c01f2a; --blue: #1f5fbf; }\n"
    "@media (prefers-color-scheme: dark) {\n"
    "  :root { --paper: #14181d; --ink: #e2e7ec; --faint: #9aa5b1; --shade: #1f252d;\n"
    "    --line: #323b45; --green: #5cc983; --red: #ff858b; --blue: #80b3ff; } }\n"
    ".pass { --tone: var(--green); }\n"
    ".fail { --tone: var(--red); }\n"
    ".observed { --tone: var(--blue); }\n"
    ".unsupported { --tone: var(--faint); }\n"
    ".badge, .message, .case > button { color: var(--tone); border-radius: 4px;\n"
    "  background: color-mix(in srgb, var(--tone) 12%, var(--paper)); }\n";

static const char BASE[] =
    "* { box-sizing: border-box; }\n"
    "body { max-width: 76rem; margin: 0 auto; padding: 1rem; background: var(--paper);\n"
    "  color: var(--ink); font: 15px/1.4 system-ui, sans-serif; overflow-wrap: anywhere; }\n"
    "h1 { margin: .5rem 0; font-size: 1.7rem; }\n"
    "h2, h3 { margin: 0; font-size: 1.25rem; }\n"
    "h3 { font-size: 1rem; }\n"
    "small, footer, body > p { color: var(--faint); }\n"
    "code, pre, h4, .message { font: 13px/1.45 ui-monospace, monospace; }\n"
    "button { font: inherit; cursor: pointer; }\n"
    "a { color: var(--blue); }\n"
    "nav { display: flex; flex-wrap: wrap; gap: .5rem 1.25rem; }\n"
    "nav > span { display: flex; flex-wrap: wrap; gap: .25rem; margin-left: auto; }\n"
    "section, footer { margin-top: 2rem; }\n"
    ".badge { display: inline-block; padding: 0 .5rem; }\n";

static const char ROWS[] =
    "section { min-width: calc(16rem + var(--columns) * 8.75rem); }\n"
    ".row { display: grid; gap: .15rem .75rem; align-items: center; padding: .3rem .5rem;\n"
    "  grid-template-columns: 1fr repeat(var(--columns), 8rem); }\n"
    ".heading { position: sticky; top: 0; z-index: 1; background: var(--paper);\n"
    "  border-bottom: 2px solid var(--ink); align-items: end; }\n"
    ".heading > span { max-height: 6em; overflow: auto; }\n"
    ".heading small { display: block; min-height: 1.4em; }\n"
    ".overall { align-items: end; padding-block: .6rem; font-weight: 600; }\n"
    ".group > .row { margin-top: .6rem; background: var(--shade); font-weight: 600; }\n"
    ".group:has(> details:only-of-type) > .row > .total { display: none; }\n"
    "details { border-bottom: 1px solid var(--line); }\n"
    "details[open] { padding-bottom: .5rem; }\n"
    "summary { cursor: pointer; }\n"
    "summary:hover, .case:hover { background: var(--shade); }\n"
    "summary > :first-child, .case > code { padding-left: 1.1rem; }\n"
    "summary > :first-child::before { content: '\\25b8'; float: left; margin-left: -1.1rem; }\n"
    "[open] > summary > :first-child::before { content: '\\25be'; }\n"
    ".counts { display: flex; flex-wrap: wrap; gap: 0 .4rem; font-size: 12px; }\n"
    ".counts > span { color: var(--tone); white-space: nowrap; }\n"
    ".bar { display: flex; height: 5px; margin-top: 2px; }\n"
    ".bar > i { background: var(--tone); min-width: 2px; }\n"
    ".bar > .unsupported { opacity: .3; }\n"
    ".case { padding-block: 1px; }\n"
    ".case > button { border: 0; min-height: 24px; }\n"
    ".case > button:hover { outline: 1px solid; }\n"
    ".case > small { text-align: center; }\n"
    ".row.cause { grid-template-columns: 3fr 5rem 2fr 5rem; }\n"
    ".cause > span { padding-left: 1.1rem; }\n"
    "#causes summary { display: grid; padding: .5rem 0; }\n"
    "nav:has(:checked) ~ section :is(.group, .requirement, .case):not(.failing) {\n"
    "  display: none; }\n";

static const char OPENED_CELL[] =
    "[popover] { width: min(70rem, 96vw); max-height: 92vh; padding: 1rem 1.25rem;\n"
    "  border: 1px solid var(--line); border-radius: 8px; background: var(--paper);\n"
    "  color: inherit; overscroll-behavior: contain; }\n"
    "[popover]::backdrop { background: #0008; }\n"
    "header > button { float: right; }\n"
    "h4 { margin: .6rem 0 0; font-size: 1rem; font-weight: 700; }\n"
    "h5 { margin: .75rem 0 .25rem; font-size: .9rem; }\n"
    ".message, pre { padding: .5rem .75rem; white-space: pre-wrap; }\n"
    "pre { margin: 0; max-height: 42vh; overflow: auto; background: var(--shade); }\n"
    ".pair pre { text-indent: 2ch hanging each-line; }\n"
    "pre:empty::before { content: 'nothing'; color: var(--faint); font-style: italic; }\n"
    ".pair { display: grid; grid-template-columns: 1fr 1fr; gap: 0 1rem; }\n";

/* A row's label goes above its cells. */
static const char NARROW[] =
    "@media (max-width: 54rem) {\n"
    "  body { padding: .5rem; }\n"
    "  section { min-width: calc(var(--columns) * 4.5rem); }\n"
    "  nav > span { margin: 0; }\n"
    "  .row { grid-template-columns: repeat(var(--columns), 1fr); column-gap: .4rem; }\n"
    "  .row > :first-child { grid-column: 1 / -1; }\n"
    "  .total { align-self: end; }\n"
    "  .heading { font-size: 13px; }\n"
    "  .pair { display: block; } }\n";

void matrix_write_style(FILE *stream) {
    fprintf(stream, "%s%s%s%s%s", COLOURS, BASE, ROWS, OPENED_CELL, NARROW);
}
