/* The controls and the script that play a film of a reel's frames. A page has one. */
#ifndef APPS_PLAYER_H
#define APPS_PLAYER_H

#include <jansson.h>
#include <sluice/status.h>
#include <stdio.h>

/* Writes up to the options of the list of layers. The caller writes those, and closes the <select>,
 * its <label> and a <div>. The classes "slices" and "legend" are for what follows. */
void player_begin_controls(FILE *page, int frame_count, int first_shown);

/* The bar of colours, with three marks. */
void player_write_scale(FILE *page);

/* Takes over `film`, whose "frames" have "codes". `script` defines draw(frame, codes), and may use
 * what player.js does. */
sluice_status player_write_scripts(FILE *page, json_t *film, const char *script);

#endif
