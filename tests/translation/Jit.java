// SPDX-License-Identifier: GPL-2.0-or-later

import java.util.function.LongUnaryOperator;

/** Makes HotSpot compile, patch call sites, deoptimise, and catch null pointers by signal. */
public class Jit {
    static long run(LongUnaryOperator step, long value) {
        for (int i = 0; i < 200000; i++) {
            value = step.applyAsLong(value) + i;
        }
        return value;
    }

    public static void main(String[] arguments) {
        LongUnaryOperator[] steps = {x -> x * 31, x -> x ^ x >>> 7, x -> x / 3 - 1, null};
        long value = 1;
        for (int round = 0; round < 16; round++) {
            try {
                value = run(steps[round / 2 % steps.length], value);
            } catch (NullPointerException e) {
                System.gc();
            }
            System.out.println(value);
        }
    }
}
