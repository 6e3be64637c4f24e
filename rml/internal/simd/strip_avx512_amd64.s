//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define HALF 64
#define C0 Z0
#define C1 Z1
#define C2 Z2
#define C3 Z3
#define C4 Z4
#define C5 Z5
#define C6 Z6
#define C7 Z7
#define B0 Z8
#define B1 Z9
#define A0 Z10
#define D0 Z11
#define D1 Z12

// func stripAVX512(s *strip, c, a, b *float64, width int)
TEXT ·stripAVX512(SB), NOSPLIT, $0-40
#include "strip_amd64.h"
