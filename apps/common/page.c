#include "page.h"

#include "text.h"

#include <sluice/status.h>

/* The series are the Okabe-Ito colours, which colour-blind readers can tell apart. */
static const char style_sheet[] =
    ":root{color-scheme:light dark;--paper:#fff;--ink:#1c2430;--muted:#5d6878;--rule:#dde2e9;"
    "--panel:#f3f5f8;--series-1:#0072b2;--series-2:#e69f00;--series-3:#009e73;"
    "--series-4:#cc79a7;--series-5:#56b4e9;--series-6:#d55e00}\n"
    "@media(prefers-color-scheme:dark){:root{--paper:#14181f;--ink:#e4e8ee;--muted:#9aa5b4;"
    "--rule:#323a47;--panel:#1e242e;--series-1:#2b8fd0}}\n"
    "body{max-width:1040px;margin:36px auto;padding:0 24px;background:var(--paper);"
    "color:var(--ink);font:15px/1.5 system-ui,'Liberation Sans',sans-serif}\n"
    "h1{font-size:26px;margin:0 0 10px}\n"
    "h2{font-size:18px;margin:32px 0 10px}\n"
    "h3{font-size:15px;margin:18px 0 0}\n"
    "pre{margin:0;padding:10px 14px;border-radius:6px;background:var(--panel);font-size:13px;"
    "white-space:pre-wrap;overflow-wrap:anywhere}\n"
    "table{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:5px 16px 5px 0;border-bottom:1px solid var(--rule);text-align:left;"
    "vertical-align:top}\n"
    "th{color:var(--muted);font-weight:500;white-space:nowrap}\n"
    "td{overflow-wrap:anywhere}\n"
    ".number{text-align:right}\n"
    ".beside{display:flex;flex-wrap:wrap;gap:16px 40px;align-items:flex-start}\n"
    ".sections{display:flex;flex-wrap:wrap;gap:0 40px}\n"
    ".summary{flex:1 1 480px}\n"
    ".summary th{width:130px}\n"
    "tr:has(+tr>th:empty)>*{border:0;padding-bottom:0}\n"
    "main{scroll-margin-top:12px}\n"
    "figure{margin:0}\n"
    "figcaption,footer{margin-top:8px;color:var(--muted);font-size:13px}\n"
    "figcaption>strong{color:var(--ink)}\n"
    ".panels{display:flex;flex-wrap:wrap;gap:4px 10px}\n"
    ".panels figcaption{text-align:center}\n"
    "footer{margin-top:36px}\n"
    "figure>svg{max-width:100%;height:auto;font-size:12px}\n"
    "svg text{fill:var(--ink)}\n"
    "svg .muted{fill:var(--muted)}\n"
    "svg .grid{stroke:var(--rule)}\n";

const file_kind report_kind = {"report", "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n"
                                         "<meta charset=\"utf-8\">\n"
                                         "<meta name=\"generator\" content=\"Sluice\">\n"};

void page_begin(FILE *page, const char *title, const char *subtitle) {
    fputs(report_kind.signature, page);
    fputs("<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n<title>", page);
    write_markup_text(page, title);
    fprintf(page, "</title>\n<style>\n%s</style>\n</head>\n<body>\n<h1>", style_sheet);
    write_markup_text(page, title);
    fputs("</h1>\n<pre>", page);
    write_markup_text(page, subtitle);
    fputs("</pre>\n", page);
}

void page_end(FILE *page) {
    fprintf(page, "<footer>Sluice %s</footer>\n</body>\n</html>\n", sluice_version());
}
