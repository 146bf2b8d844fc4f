#include "player.h"

#include <out_of_memory.h>

static const char shared_script[] = {
#include "player.inc"
    0};

static const char style_sheet[] =
    "<style>\n"
    ".controls{display:flex;flex-wrap:wrap;gap:8px 14px;align-items:center;margin-bottom:14px}\n"
    "#time{flex:1 1 200px}\n"
    ".controls output{min-width:11em;font-variant-numeric:tabular-nums}\n"
    ".controls button,.controls select{font:inherit;min-width:5em}\n"
    ".slices{display:grid;grid-template-columns:repeat(2,minmax(0,1fr));gap:14px 40px}\n"
    ".slices canvas{display:block;max-width:100%;image-rendering:pixelated;"
    "outline:1px solid var(--rule)}\n"
    ".legend{display:flex;flex-wrap:wrap;gap:2px 14px;font-size:13px}\n"
    ".legend i{display:inline-block;width:11px;height:11px;margin-right:5px;"
    "border:1px solid var(--rule);vertical-align:-1px}\n"
    "#marks{display:grid;grid-template-columns:1fr auto 1fr;font-size:13px}\n"
    "#marks>:last-child{text-align:right}\n"
    "</style>\n";

void player_begin_controls(FILE *page, int frame_count, int first_shown) {
    fputs(style_sheet, page);
    fprintf(page,
            "<noscript><p>The slices need JavaScript.</p></noscript>\n"
            "<div class='controls'>\n<button id='play'>Play</button>\n"
            "<input id='time' type='range' aria-label='Time' min='0' max='%d' value='%d'>\n"
            "<output id='clock' for='time'></output>\n<label>Field <select id='layer'>\n",
            frame_count - 1, first_shown);
}

void player_write_scale(FILE *page) {
    fputs("<div><canvas id='scale' width='256' height='1' style='width:100%;height:12px'>"
          "</canvas>\n<div id='marks'><span></span><span></span><span></span></div></div>\n",
          page);
}

sluice_status player_write_scripts(FILE *page, json_t *film, const char *script) {
    fputs("<script id='film' type='application/json'>", page);
    int failed = json_dumpf(film, page, JSON_COMPACT | JSON_REAL_PRECISION(6));
    json_decref(film);
    fprintf(page, "</script>\n<script>\n%s\n%sshow();\n</script>\n", shared_script, script);
    return failed && !ferror(page) ? out_of_memory() : SLUICE_OK;
}
