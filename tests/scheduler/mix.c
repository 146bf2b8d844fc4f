#include "mix.h"

sluice_status mix_on_host(const sluice_call *call) {
    const mix_arguments *arguments = call->arguments;
    for (int t = 0; t < call->tile_count; t++)
        for (int64_t i = 0; arguments->access[t] != SLUICE_READ && i < tile_volume(&call->tiles[t]);
             i++)
            mix_element(call->tiles, call->tile_count, arguments, t, i);
    return SLUICE_OK;
}

#ifdef MIX_HAS_KERNEL
const sluice_operation mix = {.name = "mix", .cpu = mix_on_host, .cuda = mix_on_card};
#else
const sluice_operation mix = {.name = "mix", .cpu = mix_on_host};
#endif

sluice_task mix_task(const sluice_operand *operands, int count, int64_t salt,
                     mix_arguments *arguments) {
    *arguments = (mix_arguments){.salt = salt};
    for (int t = 0; t < count; t++)
        arguments->access[t] = operands[t].access;
    return (sluice_task){.operation = &mix,
                         .operands = operands,
                         .operand_count = count,
                         .arguments = arguments,
                         .argument_bytes = sizeof *arguments};
}
