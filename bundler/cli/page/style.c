#include "cli/page/page.h"

static const char palette[] =
    ":root{color-scheme:light dark;--page:#f6f7f9;--card:#fff;--well:#f0f2f5;--line:#d9dde4;"
    "--wire:#98a1b0;--ink:#1a202b;--soft:#566073;--accent:#2754c5;--good:#14713d;--bad:#b8232b;"
    "--doubtful:#8a5a00;--mono:ui-monospace,SFMono-Regular,Menlo,Consolas,monospace}\n"
    "@media(prefers-color-scheme:dark){:root{--page:#101319;--card:#181c24;--well:#212631;"
    "--line:#303745;--wire:#5f6a7d;--ink:#e6e9ef;--soft:#9ba5b7;--accent:#86a9ff;--good:#5fd08f;"
    "--bad:#ff8b8b;--doubtful:#e8b858}}\n"
    ".plain{--tone:var(--soft)}.good{--tone:var(--good)}.bad{--tone:var(--bad)}"
    ".doubtful{--tone:var(--doubtful)}\n";

static const char prose[] =
    "*{box-sizing:border-box}\n"
    "body{max-width:62rem;margin:0 auto;padding:2.5rem 1.25rem;background:var(--page);"
    "color:var(--ink);font:1rem/1.55 system-ui,sans-serif;overflow-wrap:anywhere}\n"
    "h1{margin:0;font-size:clamp(1.6rem,5vw,2.4rem);line-height:1.2;letter-spacing:-.02em}\n"
    "h2{margin:2.75rem 0 .5rem;font-size:1.25rem;letter-spacing:-.01em}\n"
    "h3{margin:0;font-size:1.05rem}\n"
    "p{margin:.5rem 0}\n"
    "code,pre{font:.85rem/1.5 var(--mono)}\n"
    "pre{margin:.75rem 0;padding:.75rem 1rem;border-radius:.5rem;background:var(--well);"
    "white-space:pre-wrap;max-height:20rem;overflow-y:auto}\n"
    "pre.command{border:1px solid var(--line);border-left:3px solid var(--accent);"
    "background:var(--card);user-select:all}\n"
    ".kicker{margin:0 0 .25rem;color:var(--accent);font-size:.8rem;font-weight:600;"
    "letter-spacing:.08em;text-transform:uppercase}\n"
    ".about{white-space:pre-line}\n"
    ".note,dt,summary,figcaption,footer{color:var(--soft)}\n"
    "figcaption,footer,summary,dt{font-size:.875rem}\n"
    "footer{margin-top:3rem}\n";

static const char parts[] =
    ".card{margin:.75rem 0;padding:1rem 1.25rem;border:1px solid var(--line);"
    "border-radius:.75rem;background:var(--card)}\n"
    "header .card{margin-top:1.25rem}\n"
    ".title{display:flex;flex-wrap:wrap;gap:.25rem .5rem;align-items:center}\n"
    ".title h3{margin-right:.25rem}.title .note{margin-left:auto;font-size:.875rem}\n"
    ".badge{padding:0 .55rem;border:1px solid;border-radius:1rem;color:var(--tone);"
    "font-size:.78rem;font-weight:600}\n"
    ".verdict{color:var(--tone);font-weight:600}\n"
    ".finding{margin:.75rem 0 0;padding-left:1rem;border-left:3px solid var(--tone)}\n"
    ".finding p{margin:0 0 .15rem}.finding ol{margin:0;padding-left:1.25rem;color:var(--soft);"
    "font-size:.85rem}\n"
    "dl{display:grid;grid-template-columns:6.5rem minmax(0,1fr);gap:.3rem 1rem;margin:0;"
    "align-items:baseline}\n"
    "*+dl{margin-top:.6rem}dt{grid-column:1}dd{grid-column:2;margin:0}\n"
    "details{margin-top:.6rem}summary{cursor:pointer}\n"
    ".files{margin:0;padding:0;list-style:none}\n"
    ".files li{display:grid;grid-template-columns:minmax(0,1fr) auto;gap:0 1rem;padding:.5rem 0;"
    "border-top:1px solid var(--line)}\n"
    ".card>.files{margin:-.5rem 0}.card>.files li:first-child{border:0}\n"
    ".files .size{color:var(--soft);font-size:.85rem}\n"
    ".files .digest{grid-column:1/-1;color:var(--soft);font-size:.78rem}\n"
    "@media(max-width:36rem){body{padding:1.5rem .875rem}.card{padding:.875rem}"
    "dl{display:block}dd+dt{margin-top:.4rem}.title .note{width:100%}}\n";

static const char drawing[] =
    "figure{margin:0}figure .card{overflow-x:auto}\n"
    "svg{display:block;width:100%;min-width:44rem;height:auto}\n"
    "@media(max-width:48rem){figcaption::before{content:'Scroll sideways for the rest. '}}\n"
    "svg text{fill:var(--ink);font:12px var(--mono)}\n"
    "svg .name{font-size:13px;font-weight:700}svg .detail{fill:var(--soft);font-size:11px}\n"
    "svg .heading{fill:var(--soft);font:600 11px system-ui,sans-serif;letter-spacing:.08em}\n"
    "svg path{fill:none;stroke:var(--wire);stroke-width:1.25}\n"
    "svg path.uses{stroke:var(--accent)}svg marker path{fill:var(--accent);stroke:none}\n"
    "svg rect{fill:var(--card);stroke:var(--tone);stroke-width:1.5}\n"
    "svg .source rect,svg .outside rect{fill:var(--well);stroke:var(--wire);stroke-width:0}\n"
    "svg .published,svg .unpublished{--tone:var(--accent)}\n"
    "svg .unpublished rect,svg .outside rect{stroke-width:1.5;stroke-dasharray:5 4}\n"
    "svg .check .detail{fill:var(--tone)}\n";

void page_add_style(Text *html)
{
    text_printf(html, "%s%s%s%s", palette, prose, parts, drawing);
}
