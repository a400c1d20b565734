//go:build !purego

#include "textflag.h"

// Go 1.24 cannot assemble these instructions on two float64 lanes. Operands are
// register numbers in Go's order, the destination last.
#define FADD2(m, n, d) WORD $(0x4E60D400 | (m)<<16 | (n)<<5 | (d))
#define FMUL2(m, n, d) WORD $(0x6E60DC00 | (m)<<16 | (n)<<5 | (d))
#define FSUB2(m, n, d) WORD $(0x4EE0D400 | (m)<<16 | (n)<<5 | (d))
#define FMIN2(m, n, d) WORD $(0x4EE0F400 | (m)<<16 | (n)<<5 | (d))
#define FMAX2(m, n, d) WORD $(0x4E60F400 | (m)<<16 | (n)<<5 | (d))
#define FABS2(n, d)    WORD $(0x4EE0F800 | (n)<<5 | (d))
#define FADDP(n, d)    WORD $(0x7E70D800 | (n)<<5 | (d))

// PRODUCT adds w·x to sum and its magnitude to mass.
#define PRODUCT(w, x, sum, mass) \
	FMUL2(w, x, x);     \
	FADD2(x, sum, sum); \
	FABS2(x, x);        \
	FADD2(x, mass, mass)

// TOTAL sums the lanes of four registers into the first.
#define TOTAL(a, b, c, d) \
	FADD2(b, a, a); \
	FADD2(d, c, c); \
	FADD2(c, a, a); \
	FADDP(a, a)

// func dot(w, x, ahead []float64) (sum, mass float64)
TEXT ·dot(SB), NOSPLIT, $0-88
	MOVD  w_base+0(FP), R0
	MOVD  x_base+24(FP), R1
	MOVD  x_len+32(FP), R2
	MOVD  ahead_base+48(FP), R3
	FMOVD ZR, F0
	FMOVD ZR, F4
	CMP   $8, R2
	BLT   tail
	FMOVD ZR, F1
	FMOVD ZR, F2
	FMOVD ZR, F3
	FMOVD ZR, F5
	FMOVD ZR, F6
	FMOVD ZR, F7

eight:
	PRFM   (R3), PLDL1KEEP
	ADD    $64, R3
	VLD1.P 64(R0), [V16.D2, V17.D2, V18.D2, V19.D2]
	VLD1.P 64(R1), [V20.D2, V21.D2, V22.D2, V23.D2]
	PRODUCT(16, 20, 0, 4)
	PRODUCT(17, 21, 1, 5)
	PRODUCT(18, 22, 2, 6)
	PRODUCT(19, 23, 3, 7)
	SUB    $8, R2
	CMP    $8, R2
	BGE    eight
	TOTAL(0, 1, 2, 3)
	TOTAL(4, 5, 6, 7)

tail:
	CBZ     R2, done
	FMOVD.P 8(R0), F16
	FMOVD.P 8(R1), F20
	PRODUCT(16, 20, 0, 4)
	SUB     $1, R2
	B       tail

done:
	FMOVD F0, sum+72(FP)
	FMOVD F4, mass+80(FP)
	RET

// ADDTO adds step times V2 and V3 to the four values at p, leaves the results
// in V4 and V5, and advances p.
#define ADDTO(p, step) \
	VLD1   (p), [V4.D2, V5.D2]; \
	FMUL2(step, 2, 6);          \
	FMUL2(step, 3, 7);          \
	FADD2(6, 4, 4);             \
	FADD2(7, 5, 5);             \
	VST1.P [V4.D2, V5.D2], 32(p)

// func add(w, lag, envelope, x []float64, step, lagStep float64)
TEXT ·add(SB), NOSPLIT, $0-112
	MOVD  w_base+0(FP), R0
	MOVD  lag_base+24(FP), R1
	MOVD  lag_len+32(FP), R2
	MOVD  envelope_base+48(FP), R3
	MOVD  envelope_len+56(FP), R4
	MOVD  x_base+72(FP), R5
	MOVD  x_len+80(FP), R6
	FMOVD step+96(FP), F0
	FMOVD lagStep+104(FP), F1
	VDUP  V0.D[0], V0.D2
	VDUP  V1.D[0], V1.D2

four:
	CMP    $4, R6
	BLT    tail
	VLD1.P 32(R5), [V2.D2, V3.D2]

apply:
	CBZ R2, weights
	ADDTO(R1, 1)

weights:
	ADDTO(R0, 0)
	CBZ    R4, next
	VLD1   (R3), [V6.D2, V7.D2]
	FABS2(4, 4)
	FABS2(5, 5)
	FMAX2(4, 6, 6)
	FMAX2(5, 7, 7)
	VST1.P [V6.D2, V7.D2], 32(R3)

next:
	SUBS $4, R6
	BGT  four
	RET

	// The last one to three values of x, and zeros.
tail:
	FMOVD (R5), F2
	FMOVD ZR, F3
	CMP   $2, R6
	BLT   apply
	VLD1  (R5), [V2.D2]
	BEQ   apply
	FMOVD 16(R5), F3
	B     apply

// func prefetch(p *byte, bytes int)
TEXT ·prefetch(SB), NOSPLIT, $0-16
	MOVD p+0(FP), R0
	MOVD bytes+8(FP), R1
	ADD  R0, R1

line:
	PRFM (R0), PLDL1KEEP
	ADD  $64, R0
	CMP  R1, R0
	BLO  line
	RET

// Go 1.24 cannot assemble these either.
#define UABD16B(m, n, d) WORD $(0x6E207400 | (m)<<16 | (n)<<5 | (d))
#define UADDLP8H(n, d)   WORD $(0x6E202800 | (n)<<5 | (d))
#define UADDLP4S(n, d)   WORD $(0x6E602800 | (n)<<5 | (d))
#define UADALP2D(n, d)   WORD $(0x6EA06800 | (n)<<5 | (d))

// APART adds the distances from the bytes in V4 to those of two rows to their sums.
#define APART(rows, sums) \
	UABD16B(4, rows, rows); \
	UADDLP8H(rows, rows);   \
	UADDLP4S(rows, rows);   \
	UADALP2D(rows, sums)

// EIGHT does that for the next eight rows at R1.
#define EIGHT(sums) \
	VLD1.P 64(R1), [V0.B16, V1.B16, V2.B16, V3.B16]; \
	APART(0, sums);     \
	APART(1, sums+1);   \
	APART(2, sums+2);   \
	APART(3, sums+3)

// func distancesTo(sums *[32]uint64, tile, row []byte, groups int)
TEXT ·distancesTo(SB), NOSPLIT, $0-64
	MOVD   sums+0(FP), R0
	MOVD   tile_base+8(FP), R1
	MOVD   row_base+32(FP), R2
	MOVD   groups+56(FP), R3
	MOVD   R0, R4
	VLD1.P 64(R4), [V16.D2, V17.D2, V18.D2, V19.D2]
	VLD1.P 64(R4), [V20.D2, V21.D2, V22.D2, V23.D2]
	VLD1.P 64(R4), [V24.D2, V25.D2, V26.D2, V27.D2]
	VLD1   (R4), [V28.D2, V29.D2, V30.D2, V31.D2]

group:
	VLD1R (R2), [V4.D2]
	ADD   $256, R2
	EIGHT(16)
	EIGHT(20)
	EIGHT(24)
	EIGHT(28)
	SUBS  $1, R3
	BGT   group

	VST1.P [V16.D2, V17.D2, V18.D2, V19.D2], 64(R0)
	VST1.P [V20.D2, V21.D2, V22.D2, V23.D2], 64(R0)
	VST1.P [V24.D2, V25.D2, V26.D2, V27.D2], 64(R0)
	VST1   [V28.D2, V29.D2, V30.D2, V31.D2], (R0)
	RET

// FOUR applies an instruction to three runs of four registers.
#define FOUR(op, m, n, d) \
	op(m, n, d);       \
	op(m+1, n+1, d+1); \
	op(m+2, n+2, d+2); \
	op(m+3, n+3, d+3)

// TIMES multiplies a run of four registers by one.
#define TIMES(by, run) \
	FMUL2(by, run, run);     \
	FMUL2(by, run+1, run+1); \
	FMUL2(by, run+2, run+2); \
	FMUL2(by, run+3, run+3)

#define CLEAR(a, b, c, d) \
	FMOVD ZR, a; \
	FMOVD ZR, b; \
	FMOVD ZR, c; \
	FMOVD ZR, d

// NEURON adds the products of V16 and V17 with the next four weights at p to two sums.
#define NEURON(p, a, b) \
	VLD1.P 32(p), [V18.D2, V19.D2]; \
	VFMLA  V16.D2, V18.D2, a;       \
	VFMLA  V17.D2, V19.D2, b

// func dotFour(sums *[4]float64, neurons []float64, stride int, x []float64)
TEXT ·dotFour(SB), NOSPLIT, $0-64
	MOVD sums+0(FP), R0
	MOVD neurons_base+8(FP), R1
	MOVD stride+32(FP), R5
	MOVD x_base+40(FP), R6
	MOVD x_len+48(FP), R7
	ADD  R5<<3, R1, R2
	ADD  R5<<3, R2, R3
	ADD  R5<<3, R3, R4
	CLEAR(F0, F1, F2, F3)
	CLEAR(F4, F5, F6, F7)
	CBZ  R7, done

four:
	VLD1.P 32(R6), [V16.D2, V17.D2]
	NEURON(R1, V0.D2, V4.D2)
	NEURON(R2, V1.D2, V5.D2)
	NEURON(R3, V2.D2, V6.D2)
	NEURON(R4, V3.D2, V7.D2)
	SUBS   $4, R7
	BGT    four

done:
	FOUR(FADD2, 4, 0, 0)
	FADDP(0, 0)
	FADDP(1, 1)
	FADDP(2, 2)
	FADDP(3, 3)
	FSTPD (F0, F1), (R0)
	FSTPD (F2, F3), 16(R0)
	RET

// func gatherEight(sums *[8]float64, first []float64, stride, lag int, share float64, slots []uint32, values []float64)
TEXT ·gatherEight(SB), NOSPLIT, $0-104
	MOVD  sums+0(FP), R0
	MOVD  first_base+8(FP), R1
	MOVD  stride+32(FP), R2
	MOVD  lag+40(FP), R3
	FMOVD share+48(FP), F4
	MOVD  slots_base+56(FP), R4
	MOVD  slots_len+64(FP), R5
	MOVD  values_base+80(FP), R6
	VDUP  V4.D[0], V4.D2
	LSL   $3, R2
	CLEAR(F0, F1, F2, F3)
	CBZ   R5, done

entry:
	MOVWU.P 4(R4), R7
	MADD    R2, R1, R7, R7
	VLD1    (R7), [V16.D2, V17.D2, V18.D2, V19.D2]
	CBZ     R3, weigh
	ADD     R3<<3, R7
	VLD1    (R7), [V20.D2, V21.D2, V22.D2, V23.D2]
	TIMES(4, 20)
	FOUR(FSUB2, 20, 16, 16)

weigh:
	VLD1R.P 8(R6), [V5.D2]
	TIMES(5, 16)
	FOUR(FADD2, 16, 0, 0)
	SUBS    $1, R5
	BGT     entry

done:
	VST1 [V0.D2, V1.D2, V2.D2, V3.D2], (R0)
	RET

// func directBlocks(dst, x []float64, by []Standard, sums *[2]stripes)
TEXT ·directBlocks(SB), NOSPLIT, $0-80
	MOVD dst_base+0(FP), R0
	MOVD x_base+24(FP), R1
	MOVD x_len+32(FP), R2
	MOVD by_base+48(FP), R3
	MOVD sums+72(FP), R4
	CLEAR(F0, F1, F2, F3)
	CLEAR(F4, F5, F6, F7)
	CBZ  R2, done

block:
	VLD1.P 64(R1), [V8.D2, V9.D2, V10.D2, V11.D2]
	VLD1.P 64(R3), [V16.D2, V17.D2, V18.D2, V19.D2] // Low
	VLD1.P 64(R3), [V20.D2, V21.D2, V22.D2, V23.D2] // High
	VLD1.P 64(R3), [V24.D2, V25.D2, V26.D2, V27.D2] // Centre
	VLD1.P 64(R3), [V28.D2, V29.D2, V30.D2, V31.D2] // Gain
	FOUR(FMAX2, 16, 8, 16)
	FOUR(FMIN2, 20, 16, 16)
	FOUR(FSUB2, 24, 16, 16)
	FOUR(FMUL2, 28, 16, 16)
	VST1.P [V16.D2, V17.D2, V18.D2, V19.D2], 64(R0)
	FOUR(FSUB2, 24, 8, 8)
	FOUR(FMUL2, 16, 8, 8)
	FOUR(FADD2, 8, 4, 4)
	FOUR(FMUL2, 16, 24, 24)
	FOUR(FADD2, 24, 0, 0)
	SUBS   $8, R2
	BGT    block

done:
	VST1.P [V0.D2, V1.D2, V2.D2, V3.D2], 64(R4)
	VST1   [V4.D2, V5.D2, V6.D2, V7.D2], (R4)
	RET
