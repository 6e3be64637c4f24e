//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define HALF 32
#define C0 Y0
#define C1 Y1
#define C2 Y2
#define C3 Y3
#define C4 Y4
#define C5 Y5
#define C6 Y6
#define C7 Y7
#define B0 Y8
#define B1 Y9
#define A0 Y10
#define D0 Y11
#define D1 Y12

// func stripAVX2(s *strip, c, a, b *float64, width int)
TEXT ·stripAVX2(SB), NOSPLIT, $0-40
#include "strip_amd64.h"
