/* Keeps Ctrl-C and its like from ending the program while a temporary file exists. */
#ifndef VKD3D_COMPILER_INTERRUPTS_H
#define VKD3D_COMPILER_INTERRUPTS_H

void catch_interrupts(void);

/* Any number of threads may be between these two. The last to leave ends the program, if it was interrupted. */
void hold_interrupts(void);
void release_interrupts(void);

#endif
