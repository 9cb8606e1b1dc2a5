/* The profile kit: a program that links it keeps its own routine stack and profiles itself. */
#ifndef VBLP_PROFILE_H
#define VBLP_PROFILE_H

#ifdef __cplusplus
extern "C" {
#endif

/* Clears the counts and samples at every vertical blank from now on. Routines that are already
   running stay on the stack. */
void start_profile(void);

/* Stops sampling and writes the classic report to the file with this name, a C string, in the
   default folder. Returns 0 or the File Manager's error. The counts last until the next
   start_profile, so a call that failed can be repeated. */
short end_profile(const char *filename);

#ifdef __cplusplus
}
#endif

#endif
