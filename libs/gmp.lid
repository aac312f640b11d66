/*
 * GMP and MPFR. MPFR allocates with GMP's hooks, so they go native together.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libgmp.so.10" [stateful, group(gmp), package("libgmp10")];

/* The internals, which libgmpxx and GMP-ECM use, stay in the guest. */
include "generated/debian-12/gmp.lid";
include "generated/debian-13/gmp.lid";

/* Releases test for primes in other ways. */
trait "version" [text("6.[0-9].[0-9]*")];

[override, mirror] variable __gmp_get_memory_functions_arg1 __gmp_allocate_func;
[override, mirror] variable __gmp_get_memory_functions_arg2 __gmp_reallocate_func;
[override, mirror] variable __gmp_get_memory_functions_arg3 __gmp_free_func;
[guest] __gmp_get_memory_functions;
[override] variable sword __gmp_default_fp_limb_precision;

/* They call another function for each argument. */
[guest] __gmp_randinit, __gmpf_clears, __gmpf_inits, __gmpq_clears, __gmpq_inits, __gmpz_clears,
        __gmpz_inits;

/* The guest has the program's locale and long double. The conversions that these call are native. */
[guest] __gmp_asprintf, __gmp_fprintf, __gmp_fscanf, __gmp_obstack_printf, __gmp_obstack_vprintf,
        __gmp_printf, __gmp_scanf, __gmp_snprintf, __gmp_sprintf, __gmp_sscanf, __gmp_vasprintf,
        __gmp_vfprintf, __gmp_vfscanf, __gmp_vprintf, __gmp_vscanf, __gmp_vsnprintf, __gmp_vsprintf,
        __gmp_vsscanf, __gmpf_inp_str, __gmpf_init_set_str, __gmpf_out_str, __gmpf_set_str;

[pure] __gmpz_cmp, __gmpz_cmp_si, __gmpz_cmp_ui, __gmpz_cmpabs, __gmpz_cmpabs_ui,
       __gmpz_fits_sint_p, __gmpz_fits_slong_p, __gmpz_fits_ulong_p, __gmpz_get_si, __gmpz_get_ui,
       __gmpz_sizeinbase, __gmpz_swap, __gmpz_tstbit;

library "libmpfr.so.6" [stateful, group(gmp), package("libmpfr6")];

include "generated/debian-12/mpfr.lid";

[guest] mpfr_buildopt_decimal_p, mpfr_buildopt_float128_p, mpfr_buildopt_tune_case,
        mpfr_get_patches, mpfr_get_version;
trait "version" [call(mpfr_get_version)];
trait "thread-local state" [call(mpfr_buildopt_tls_p)];

[guest] mpfr_clears, mpfr_inits, mpfr_inits2;
[via(__gmpfr_vasprintf)] mpfr_asprintf;
[via(__gmpfr_vprintf)] mpfr_printf;
[via(__gmpfr_vsnprintf)] mpfr_snprintf;
[via(__gmpfr_vsprintf)] mpfr_sprintf;

/* Their types cannot be passed, and the guest's copy has neither the flags nor the exponent range. */
[guest, veto] mpfr_cmp_ld, mpfr_get_decimal128, mpfr_get_decimal64, mpfr_get_float128, mpfr_get_ld,
              mpfr_get_ld_2exp, mpfr_set_decimal128, mpfr_set_decimal64, mpfr_set_float128,
              mpfr_set_ld;

[pure] mpfr_get_emax, mpfr_get_emin, mpfr_get_prec, mpfr_integer_p, mpfr_number_p;
