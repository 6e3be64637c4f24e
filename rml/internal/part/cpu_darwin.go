package part

import "syscall"

// processor returns the name of the processor's model.
func processor() string {
	name, err := syscall.Sysctl("machdep.cpu.brand_string")
	if err != nil {
		return "unknown model"
	}
	return name
}
