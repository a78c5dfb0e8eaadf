/* Runs one wave through a vsir function in lockstep, either as a graph or as a structure.
 *
 * In a graph, lanes meet as docs/structurizer.md says they must: those that reach a block in the same iteration of
 * every loop round it run it together. The loops are found here, with no help from the library. In a structure, lanes
 * meet only where SPV_KHR_maximal_reconvergence has them meet: after a construct, and at the end of an iteration. */
#ifndef TESTS_CFG_INTERPRETER_H
#define TESTS_CFG_INTERPRETER_H

#include "wave.h"

struct wave_history interpret(const struct vsir_program *program, uint32_t fuel);

#endif
