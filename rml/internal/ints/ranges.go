package ints

import (
	"fmt"
	"strings"
)

// Ranges writes rising numbers with each run of three or more shortened, as in "0-3,7,8".
func Ranges(numbers []int) string {
	var parts []string
	for i := 0; i < len(numbers); i++ {
		last := i
		for last+1 < len(numbers) && numbers[last+1] == numbers[last]+1 {
			last++
		}
		part := fmt.Sprint(numbers[i])
		if last-i >= 2 {
			part = fmt.Sprint(part, "-", numbers[last])
			i = last
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ",")
}
