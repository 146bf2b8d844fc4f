/* SIGINT, SIGTERM and SIGHUP remove the unfinished files, say so, and end the program by that
 * signal, without waiting for the work. A failure on another rank removes the files too. */
#ifndef APPS_INTERRUPT_H
#define APPS_INTERRUPT_H

/* Leaves alone a signal that is ignored, as under nohup. */
void interrupt_catch(void);

/* These bracket the creation of a temporary file, so that no signal finds it there but unknown.
 * `temporary` is copied; it is NULL if there is none after all. */
void interrupt_defer(void);
void interrupt_resume(const char *temporary);

/* Between those two: a line to add to the message from now on. It is copied. */
void interrupt_advise(const char *line);

#endif
