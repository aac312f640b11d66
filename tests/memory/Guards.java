// SPDX-License-Identifier: GPL-2.0-or-later
// HotSpot stops compiled loops, and finds stack overflows, with protected pages.
public class Guards {
    static volatile boolean done;

    static int recurse(int depth) {
        return recurse(depth + 1) + 1;
    }

    public static void main(String[] arguments) throws InterruptedException {
        Thread spinner = new Thread(() -> {
            while (!done) {
                Thread.onSpinWait();
            }
        });
        spinner.start();
        for (int round = 0; round < 3; round++) {
            Thread.sleep(300);
            System.gc();
            try {
                recurse(0);
            } catch (StackOverflowError error) {
                System.out.println("overflow " + round);
            }
        }
        done = true;
        spinner.join();
    }
}
