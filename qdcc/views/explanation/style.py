"""The page's style sheet, for light and dark screens."""

STYLE = """
:root { color-scheme: light dark; --ink: #1f2328; --faint: #57606a; --paper: #fff; --card: #f6f8fa; --rule: #d0d7de;
  --for: #0b5cad; --against: #b8430b; --flag: #fff3c9; }
@media (prefers-color-scheme: dark) { :root { --ink: #e6edf3; --faint: #9aa5b1; --paper: #0d1117; --card: #161b22;
  --rule: #30363d; --for: #6cb6ff; --against: #f69d50; --flag: #3b2e00; } }
body { font: 16px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper); max-width: 66em;
  margin: 0 auto; padding: 1em 1.5em 4em; }
h1, h3, p, figcaption { overflow-wrap: anywhere; }
h2 { border-bottom: 1px solid var(--rule); margin-top: 2em; }
h3 { margin: 1em 0 .3em; }
code { font: .92em 'DejaVu Sans Mono', Menlo, Consolas, monospace; white-space: pre-wrap; unicode-bidi: isolate; }
.note, small { color: var(--faint); }
small { display: block; }
.warning, tr.decides { background: var(--flag); }
.warning { padding: .5em 1em; border-radius: 6px; }
.scroll { overflow: auto; max-height: 90vh; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { text-align: left; padding: .3em .8em; border-bottom: 1px solid var(--rule); }
#cost td { white-space: pre; }
.track { display: inline-block; position: relative; width: 10em; height: .8em; background: var(--card); }
.track.signed { background: linear-gradient(var(--faint), var(--faint)) 50% / 1px 100% no-repeat var(--card); }
.track i { position: absolute; height: 100%; background: var(--for); }
.track i.against { background: var(--against); }
.cards { display: flex; flex-wrap: wrap; gap: .5em; }
figure { margin: 0; padding: .4em; min-width: 10em; max-width: min-content; background: var(--card); border-radius: 6px;
  text-align: center; font-size: .85em; }
figure div { white-space: nowrap; }
figure small { white-space: normal; }
.sphere { width: 108px; height: 108px; }
.sphere path { fill: none; }
.arrow { stroke: var(--for); stroke-width: 2; }
.plumb { stroke: var(--for); stroke-dasharray: 2 2; opacity: .7; }
.axis { stroke: var(--against); stroke-width: 1.5; stroke-dasharray: 5 3; }
.tip { fill: var(--for); }
.pole { fill: var(--against); }
.start { fill: var(--card); stroke: var(--for); }
@media print { .scroll { max-height: none; } .scroll > svg { max-width: 100%; height: auto; } }
"""
