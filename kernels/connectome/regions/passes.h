/* Passes over slabs that add to one result, and the tasks of a slab. */
#ifndef CONNECTOME_PASSES_H
#define CONNECTOME_PASSES_H

#include <array_parts.h>
#include <connectome/series/slabs.h>

#define DOUBLES(count) ((int64_t)sizeof(double) * (count))

/* As slab_pass_begin(), but on one device, where the sums stay. It allows for padded tiles, and a
 * slab has `wanted_rows` if that is more than usual and there is room to spare. */
sluice_status chain_begin(sluice_context *context, slab_demand demand, int64_t wanted_rows,
                          slab_pass *pass);

/* As slab_pass_end(), after work that gave `status`. */
sluice_status chain_end(slab_pass *pass, sluice_status status);

/* Sends the current slab of a result home, and frees its room. */
sluice_status send_slab(const slab_pass *pass, sluice_array *array);

typedef struct {
    double flops, bytes;
    int64_t workspace;
} task_size;

/* Operands with no array are left out. */
#define SUBMIT(sequence, name, arguments, size, ...)                                               \
    submit_present(sequence, &name##_operation, arguments, sizeof *(arguments), size,              \
                   (const sluice_operand[]){__VA_ARGS__},                                          \
                   sizeof((const sluice_operand[]){__VA_ARGS__}) / sizeof(sluice_operand))

sluice_status submit_present(sluice_sequence *sequence, const sluice_operation *operation,
                             const void *arguments, size_t argument_bytes, task_size size,
                             const sluice_operand *operands, int count);

#endif
