// SPDX-License-Identifier: GPL-2.0-or-later

// Loops with no calls, which only a signal can preempt, while the collector runs.
package main

import (
	"fmt"
	"runtime"
	"sync/atomic"
)

var stop int32

// Two copies of one computation drift apart if a signal damages registers or flags.
func spin(agreed chan bool) {
	a, b := uint64(1), uint64(1)
	for atomic.LoadInt32(&stop) == 0 {
		if a < 1<<63 {
			a = a*3 + 1
		} else {
			a = a>>3 ^ 5
		}
		if int64(b) >= 0 {
			b += 2*b + 1
		} else {
			b = b/8 ^ 5
		}
	}
	agreed <- a == b
}

func main() {
	runtime.GOMAXPROCS(2)
	agreed := make(chan bool)
	for i := 0; i < 3; i++ {
		go spin(agreed)
	}
	for i := 0; i < 5; i++ {
		runtime.GC()
	}
	atomic.StoreInt32(&stop, 1)
	fmt.Println(<-agreed, <-agreed, <-agreed)
}
