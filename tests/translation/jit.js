// SPDX-License-Identifier: GPL-2.0-or-later
// Makes V8 optimise, deoptimise and discard code.
let total = 0;
for (let round = 0; round < 12; round++) {
    const mix = new Function("a", "b", `return (a * ${round + 3} + b.x) % 1000003`);
    for (let i = 0; i < 60000; i++) {
        total = Math.floor(mix(total, i < 50000 ? { x: i } : { y: 0, x: i + 0.5 }));
    }
    console.log(round, total, /(\d)\1/.test(String(total)));
}
