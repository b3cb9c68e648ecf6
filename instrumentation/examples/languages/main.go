// A VM in Go that counts its calls and its opcodes, and says so when it ends on purpose.
package main

// #cgo pkg-config: vmpulse
// #include <vmpulse/tables.h>
import "C"

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"unsafe"
)

func main() {
	C.vmpulse_init(C.CString("go-vm"))
	stopping, _ := signal.NotifyContext(context.Background(), syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
	run(stopping)
	exit(0)
}

// Every orderly end must come through here, or it counts as a crash.
func exit(status int) {
	C.vmpulse_mark_clean_exit()
	os.Exit(status)
}

func run(stopping context.Context) {
	mnemonics := []*C.char{C.CString("call"), C.CString("loop")}
	table := C.vmpulse_opcode_table(&mnemonics[0], C.size_t(len(mnemonics)))
	calls := C.vmpulse_interface_calls_total()

	// The array belongs to one thread, so this goroutine must stay on it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	opcodes := make([]C.uint64_t, len(mnemonics))
	if array := C.vmpulse_unchecked_array(table); array != nil {
		opcodes = unsafe.Slice(array, len(mnemonics))
	}

	for i := 0; i < 20000 && stopping.Err() == nil; i++ {
		opcodes[0]++
		C.vmpulse_add(calls, 1)
		opcodes[1]++
	}
}
