/* SPDX-License-Identifier: GPL-2.0-or-later */
library "libprobe.so.1" [stateful];

callback si64 ProbeCallback(si64 arg);

si64 probe_add(si64 a, si64 b);
[leaf] si64 probe_leaf_add(si64 a, si64 b);
si64 probe_call(ProbeCallback callback, si64 arg);
si64 probe_call_untyped(void *callback, si64 arg);
ProbeCallback probe_swap_callback(ProbeCallback callback);
f64 probe_call_method(const void *methods);
const void *probe_own_methods();
si64 probe_use_stack(si64 kib);

[via(probe_vformat)] const si8 *probe_format_via(const si8 *format, ...);
const si8 *probe_format_typed([printf] const si8 *format, ...);
const si8 *probe_format_untyped(const si8 *format, ...);
const si8 *probe_vformat(const si8 *format, va_list arguments);
void probe_log(si32 (*vprint)(const si8 *, va_list),
               si32 (*print)([printf] const si8 *, ...));

void probe_copy(si32 *to, const si32 *from);
[leaf] void probe_leaf_copy(si32 *to, const si32 *from);

void probe_spin(si32 *state);
si64 probe_read([fd] si32 fd);
si64 probe_write([fd] si32 fd);
void probe_raise(si32 number);

si64 probe_run_threads(si32 count, ProbeCallback callback);
void probe_start_idle_thread();
si32 probe_forks_seen();
si32 probe_catch(si32 number);

void probe_print(void *stream, [string] const si8 *text);
void probe_print_standard([string] const si8 *text);
void probe_write_unclosed(const si8 *path);
const si8 *probe_first_line(const si8 *path);
const si8 *probe_getenv([string] const si8 *name);
si32 probe_local_hour(si64 time);
si8 *probe_strdup([string] const si8 *text);
void *probe_realloc(void *block, uword size);
void probe_free(void *block);
si32 probe_swap_errno(si32 value);
f64 probe_divide(f64 a, f64 b);
void probe_at_exit();
void probe_exit(si32 status);
void probe_abort();

variable si32 probe_step;
si32 probe_advance();

si32 probe_hook(si32 value);
si32 probe_call_hook(si32 value);
